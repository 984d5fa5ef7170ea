package io.gbtkit;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** Finds and loads the native library. */
@SuppressWarnings("restricted")
final class NativeLibrary {
  private static final String FOLDER_PREFIX = "gbtkit-";

  private NativeLibrary() {}

  static void load() {
    String chosen = System.getProperty("gbtkit.library");
    if (chosen != null) {
      System.load(Path.of(chosen).toAbsolutePath().toString());
      return;
    }
    String name = fileName();
    String parent = System.getProperty("gbtkit.tmpdir", System.getProperty("java.io.tmpdir"));
    try (InputStream packed = NativeLibrary.class.getResourceAsStream(name)) {
      if (packed == null) {
        throw new UnsatisfiedLinkError(
            "this gbtkit jar has no " + name + ": build it, and name it in -Dgbtkit.library");
      }
      unpackAndLoad(packed, Path.of(parent).toAbsolutePath(), name);
    } catch (IOException e) {
      throw cannotLoad(parent, e);
    }
  }

  // The folder is new and only its owner can enter it, so no other user can swap the file. On
  // Windows that follows from its parent, which by default is the user's own. Each class loader has
  // a copy of its own, as the JVM requires.
  private static void unpackAndLoad(InputStream packed, Path parent, String name)
      throws IOException {
    Path folder = Files.createTempDirectory(parent, FOLDER_PREFIX);
    Path file = folder.resolve(name);
    try {
      Files.copy(packed, file);
      System.load(file.toString());
    } catch (UnsatisfiedLinkError e) {
      throw cannotLoad(parent.toString(), e);
    } finally {
      if (!remove(file)) {
        removeLeftovers(parent, name);
      }
    }
  }

  // A leftover, as on NFS, is no reason to fail.
  private static boolean remove(Path library) {
    return library.toFile().delete() & library.getParent().toFile().delete();
  }

  // Windows cannot delete a loaded library, so each run deletes those of runs that have ended. A
  // new one may be about to be loaded, and is spared.
  private static void removeLeftovers(Path parent, String name) {
    long newest = Instant.now().minus(Duration.ofMinutes(10)).toEpochMilli();
    File[] folders = parent.toFile().listFiles((_, entry) -> entry.startsWith(FOLDER_PREFIX));
    for (File folder : folders != null ? folders : new File[0]) {
      File library = new File(folder, name);
      if (library.isFile() && library.lastModified() < newest) {
        remove(library.toPath());
      }
    }
  }

  private static UnsatisfiedLinkError cannotLoad(String folder, Throwable cause) {
    var error =
        new UnsatisfiedLinkError(
            "cannot unpack and load gbtkit in %s (-Dgbtkit.tmpdir names another folder): %s"
                .formatted(folder, cause));
    error.initCause(cause);
    return error;
  }

  static String fileName() {
    return fileName(System.getProperty("os.name"), System.getProperty("os.arch"), runsOnMusl());
  }

  static String fileName(String osName, String osArch, boolean musl) {
    String system = osName.toLowerCase(Locale.ROOT).replace(" ", "");
    String cpu = osArch.replace("amd64", "x86_64").replace("arm64", "aarch64");
    if (system.startsWith("windows")) {
      return "libgbtkit-jni-windows-" + cpu + ".dll";
    }
    if (system.startsWith("mac")) {
      return "libgbtkit-jni-macos-" + cpu + ".dylib";
    }
    return "libgbtkit-jni-" + system + (musl ? "-musl-" : "-") + cpu + ".so";
  }

  // Goes by what this JVM has loaded, as a machine may have both C libraries.
  private static boolean runsOnMusl() {
    try {
      String mapped = Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1);
      return mapped.contains("/ld-musl-") || mapped.contains("-linux-musl/libc.so");
    } catch (IOException _) {
      return false;
    }
  }
}
