package io.gbtkit.conformance;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Runs files of cases, and names each one that fails. */
public final class Conformance {
  record Tally(int passed, int failed) {}

  private Conformance() {}

  public static void main(String[] args) throws IOException {
    Tally tally = run(Arrays.stream(args).map(Path::of).toList(), System.out);
    System.out.println(tally.passed() + " passed, " + tally.failed() + " failed");
    System.exit(tally.failed() == 0 && tally.passed() > 0 ? 0 : 1);
  }

  static Tally run(List<Path> files, PrintStream out) throws IOException {
    int passed = 0;
    int failed = 0;
    for (Path file : files) {
      List<String> lines = Files.readAllLines(file);
      for (int i = 0; i < lines.size(); i++) {
        if (lines.get(i).isBlank()) continue;
        String name = "";
        try {
          Case test = Case.parse(lines.get(i));
          if (test.has("name")) name = test.text("name");
          check(test);
          passed++;
        } catch (RuntimeException | AssertionError e) {
          out.println("FAILED " + name + " (" + file + ":" + (i + 1) + "): " + e);
          failed++;
        }
      }
    }
    return new Tally(passed, failed);
  }

  private static void check(Case test) {
    switch (test.text("op")) {
      case "slice" -> TensorCases.slice(test);
      case "assign" -> TensorCases.assign(test);
      case "add", "gather", "scatter", "scatter_add" -> UpdateCases.check(test);
      case "bucketize" -> QuantileCases.bucketize(test);
      case "quantiles" -> QuantileCases.quantiles(test);
      case "bins" -> QuantileCases.bins(test);
      case "fit" -> FitCases.fit(test);
      case "table" -> new TableCases(test).check();
      case "export" -> ExportCases.check(test);
      case "drift" -> DriftCases.check(test);
      default -> throw new IllegalArgumentException("unknown op " + test.text("op"));
    }
  }
}
