package io.gbtkit;

import static io.gbtkit.ChildJvm.*;
import static io.gbtkit.Support.*;
import static org.junit.jupiter.api.Assertions.*;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loading the library, and what it takes of the process's memory and threads. */
class ProcessTest {
  @TempDir Path folder;

  @Test
  void theJarHasTheLibrarysVersion() {
    assertEquals(Gbtkit.version(), System.getProperty("project.version"));
    int number = Gbtkit.versionNumber();
    assertEquals(number / 10000 + "." + number / 100 % 100 + "." + number % 100, Gbtkit.version());
  }

  @Test
  void twoClassLoadersUnpackAtOnceAndLeaveNothing() throws Exception {
    assertEquals(Gbtkit.version().repeat(2), run(TwoLoaders.class, "-Dgbtkit.tmpdir=" + folder));
    assertEquals(0, folder.toFile().list().length);
  }

  @Test
  void eachPlatformHasALibraryOfItsOwn() {
    String[][] platforms = {
      {"Linux", "amd64", "linux-x86_64.so"},
      {"Linux", "aarch64", "linux-aarch64.so"},
      {"Mac OS X", "x86_64", "macos-x86_64.dylib"},
      {"Mac OS X", "aarch64", "macos-aarch64.dylib"},
      {"Windows Server 2025", "amd64", "windows-x86_64.dll"},
    };
    for (String[] each : platforms) {
      assertEquals("libgbtkit-jni-" + each[2], NativeLibrary.fileName(each[0], each[1], false));
    }
    assertEquals(
        "libgbtkit-jni-linux-musl-x86_64.so", NativeLibrary.fileName("Linux", "amd64", true));
  }

  @Test
  void aPropertyNamesAnotherLibrary() throws Exception {
    String noFolder = "-Dgbtkit.tmpdir=" + folder.resolve("absent");
    assertTrue(run(Version.class, noFolder).contains("-Dgbtkit.tmpdir names another folder"));
    String library =
        "-Dgbtkit.library="
            + classes(Gbtkit.class).resolve("io/gbtkit/" + NativeLibrary.fileName());
    assertEquals(Gbtkit.version(), run(Version.class, noFolder, library));
  }

  @Test
  void createAndCloseCyclesKeepMemoryFlat() throws Exception {
    // The smallest block of malloc's, leaked in each cycle, would be 3 MiB.
    String grown =
        run(Cycles.class, "-Xms16m", "-Xmx16m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1");
    assertTrue(Long.parseLong(grown) < 2048, grown + " KiB");
  }

  @Test
  void copiesOutsideTheHeapKeepToTheLimitOnThreads() throws Exception {
    String steady = "-XX:-UseDynamicNumberOfCompilerThreads";
    assertEquals("0", run(OneThread.class, "-XX:+UseSerialGC", steady));
  }

  static final class Version {
    public static void main(String[] args) {
      System.out.print(Gbtkit.version());
    }
  }

  static final class TwoLoaders {
    public static void main(String[] args) {
      Stream.generate(() -> CompletableFuture.supplyAsync(TwoLoaders::version))
          .limit(2)
          .toList()
          .forEach(version -> System.out.print(version.join()));
    }

    private static Object version() {
      URL[] path = {Gbtkit.class.getProtectionDomain().getCodeSource().getLocation()};
      try (var loader = new URLClassLoader(path, null)) {
        return loader.loadClass("io.gbtkit.Gbtkit").getMethod("version").invoke(null);
      } catch (IOException | ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  static final class Cycles {
    public static void main(String[] args) throws IOException {
      cycle(20_000);
      long before = residentKiB();
      cycle(100_000);
      System.out.print(residentKiB() - before);
    }

    private static void cycle(int times) {
      Batch batch = Batch.columns(new float[] {1, 2});
      for (int i = 0; i < times; i++) {
        try (var resource = QuantileResource.create(1);
            var variable = Variable.create(DType.INT8, 8)) {
          resource.addAll(List.of(batch));
          resource.flushSummaries();
          try (Bucketizer buckets = resource.fitBucketizer(batch, Cuts.balanced(2))) {
            Bucketizer.load(buckets.save()).close();
          }
        }
      }
    }

    private static long residentKiB() throws IOException {
      return Files.readAllLines(Path.of("/proc/self/status")).stream()
          .filter(line -> line.startsWith("RssAnon"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    }
  }

  /** Counts the threads that the library starts, which inherit the name of the calling one. */
  static final class OneThread {
    public static void main(String[] args) throws IOException {
      int rows = MOST_PINNED + 1;
      float[] values = new float[rows];
      int[] indices = IntStream.range(0, rows).toArray();
      var matrix = SparseMatrix.csc(rows, 1, new int[] {0, rows}, indices, values);
      long before = namesakes();
      try (var resource = QuantileResource.create(1, QuantileOptions.DEFAULT.withMaxThreads(1))) {
        resource.addAll(List.of(matrix));
        resource.fit(matrix, Cuts.balanced(2));
        resource.bucketize(matrix, TensorView.allocate(DType.UINT8, rows, 1));
      }
      TensorView view = TensorView.of(values);
      view.assign(Slice.ALL, view.slice("::-1"), CopyOptions.DEFAULT.withMaxThreads(1));
      System.out.print(namesakes() - before);
    }

    private static long namesakes() throws IOException {
      String own = Files.readString(Path.of("/proc/thread-self/comm"));
      long count = 0;
      for (File thread : new File("/proc/self/task").listFiles()) {
        if (Files.readString(thread.toPath().resolve("comm")).equals(own)) count++;
      }
      return count;
    }
  }
}
