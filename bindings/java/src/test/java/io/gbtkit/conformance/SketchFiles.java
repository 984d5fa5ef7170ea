package io.gbtkit.conformance;

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.QuantileResource;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Saves, loads and merges sketch files, for tests across languages. */
public final class SketchFiles {
  private SketchFiles() {}

  public static void main(String[] args) throws IOException {
    Path out = Path.of(args[1]);
    int count = Integer.parseInt(args[2]);
    if (args[0].equals("--sketch")) {
      sketch(out, count, new String(System.in.readAllBytes(), StandardCharsets.UTF_8));
    } else {
      System.out.print(merge(out, count, Arrays.copyOfRange(args, 3, args.length)));
    }
  }

  static void sketch(Path out, int features, String rows) throws IOException {
    String[] words = rows.strip().split("\\s+");
    float[] table = new float[words.length];
    for (int i = 0; i < table.length; i++) table[i] = Float.parseFloat(words[i]);
    try (var resource = QuantileResource.create(features)) {
      resource.add(Batch.matrix(table, table.length / features, features));
      Files.write(out, resource.save());
    }
  }

  static String merge(Path out, int buckets, String... files) throws IOException {
    try (var merged = QuantileResource.load(Files.readAllBytes(Path.of(files[0])))) {
      for (int i = 1; i < files.length; i++) {
        try (var part = QuantileResource.load(Files.readAllBytes(Path.of(files[i])))) {
          merged.merge(part);
        }
      }
      merged.flush(buckets);
      Files.write(out, merged.save());
      var lines = new StringBuilder();
      try (Bucketizer cut = merged.bucketizer()) {
        for (int i = 0; i < cut.numFeatures(); i++) {
          lines.append(
              Arrays.stream(cut.feature(i).boundariesAsDoubles())
                  .mapToObj(Double::toString)
                  .collect(Collectors.joining(" ", "", "\n")));
        }
      }
      return lines.toString();
    }
  }
}
