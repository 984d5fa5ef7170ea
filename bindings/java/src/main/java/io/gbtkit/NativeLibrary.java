package io.gbtkit;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Finds and loads the native library. */
@SuppressWarnings("restricted")
final class NativeLibrary {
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

  // The folder is new and only its owner can enter it, so no other user can swap the file, and
  // each class loader has a copy of its own, as the JVM requires.
  private static void unpackAndLoad(InputStream packed, Path parent, String name)
      throws IOException {
    Path folder = Files.createTempDirectory(parent, "gbtkit-");
    Path file = folder.resolve(name);
    try {
      Files.copy(packed, file);
      System.load(file.toString());
    } catch (UnsatisfiedLinkError e) {
      throw cannotLoad(parent.toString(), e);
    } finally {
      // A leftover, as on NFS, is no reason to fail.
      file.toFile().delete();
      folder.toFile().delete();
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
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(" ", "");
    String cpu = System.getProperty("os.arch").replace("amd64", "x86_64");
    return "libgbtkit-jni-" + system + "-" + cpu + ".so";
  }
}
