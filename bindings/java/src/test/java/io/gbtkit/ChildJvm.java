package io.gbtkit;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs a class in a JVM of its own, which has neither Arrow nor -Xcheck:jni. */
final class ChildJvm {
  private ChildJvm() {}

  /** What it prints, as one line. */
  static String run(Class<?> main, String... options) throws Exception {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-cp", classes(Gbtkit.class) + File.pathSeparator + classes(main)));
    arguments.add(main.getName());
    return java(arguments);
  }

  /** The same for any arguments of {@code java}, which include the class path. */
  static String java(List<String> arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(arguments);
    Path output = Files.createTempFile("gbtkit-", ".txt");
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertTrue(process.waitFor(Duration.ofMinutes(3)), arguments + " hangs");
      return Files.readAllLines(output).stream()
          .filter(line -> !line.startsWith("Picked up "))
          .reduce("", String::concat);
    } finally {
      process.destroyForcibly();
      Files.delete(output);
    }
  }

  static Path classes(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
