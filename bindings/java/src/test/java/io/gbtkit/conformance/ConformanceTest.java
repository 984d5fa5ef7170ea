package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConformanceTest {
  @TempDir Path folder;

  @Test
  void everySharedCasePasses() throws IOException {
    try (var listing = Files.list(Path.of("../../tests/conformance"))) {
      List<Path> files = listing.filter(file -> file.toString().endsWith(".jsonl")).toList();
      Conformance.Tally tally = Conformance.run(files, System.out);
      assertEquals(0, tally.failed());
      assertTrue(tally.passed() > 0);
    }
  }

  @Test
  void aWrongAnswerOrAnUnknownOpFailsByName() throws IOException {
    String cases =
        """
        {"name":"right","op":"bins","dtype":"f32","values":[1,2],"num_buckets":2,"ids":[0,1]}
        {"name":"wrong","op":"bins","dtype":"f32","values":[1,2],"num_buckets":2,"ids":[1,0]}
        {"name":"allowed","op":"bins","dtype":"f32","values":[1,2],"num_buckets":2,"error":true}
        {"name":"held","op":"fit","shards":[{"dtype":"i8","values":[1]}],"num_buckets":2,\
        "held":"u64"}
        {"name":"row","op":"fit","shards":[{"dtype":"i8","values":[1],"weights":[-1]}],\
        "num_buckets":2,"error":true,"row":7}
        {"name":"served","op":"table","num_buckets":2,"rows":[{"values":{"x":"a"},"ids":[1]}],\
        "batches":[{"columns":[{"name":"x","dtype":"text","values":["a"]}]}]}
        {"name":"unknown","op":"sort","error":true}
        """;
    var out = new ByteArrayOutputStream();
    Path file = Files.writeString(folder.resolve("cases.jsonl"), cases);
    assertEquals(new Conformance.Tally(1, 6), Conformance.run(List.of(file), new PrintStream(out)));
    assertTrue(out.toString().contains("FAILED wrong"));
  }

  @Test
  void sketchFilesMerge() throws IOException {
    Path first = folder.resolve("first");
    Path second = folder.resolve("second");
    SketchFiles.sketch(first, 2, "1 10\n2 20\n");
    SketchFiles.sketch(second, 2, "3 31\n4 40\n");
    assertEquals(
        "2.5 4.0\n25.5 40.0\n",
        SketchFiles.merge(folder.resolve("all"), 2, first.toString(), second.toString()));
  }
}
