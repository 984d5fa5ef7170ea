package io.gbtkit;

/**
 * Facts about the native library.
 *
 * <p>At first use it is unpacked from the jar, loaded and deleted. The system property {@code
 * gbtkit.tmpdir} names the folder to unpack into, in place of {@code java.io.tmpdir}, and {@code
 * gbtkit.library} names a file to load instead.
 */
public final class Gbtkit {
  private Gbtkit() {}

  /** {@return the version of the library that is running} */
  public static String version() {
    return Utf8.at(Native.version());
  }

  /** {@return that version as 10000 * major + 100 * minor + patch} */
  public static int versionNumber() {
    return Native.versionNumber();
  }

  /**
   * {@return the instruction set that the kernels run on, such as "avx2"} The environment variable
   * {@code GBTKIT_SIMD} caps it.
   */
  public static String simdTarget() {
    return Utf8.at(Native.simdTarget());
  }
}
