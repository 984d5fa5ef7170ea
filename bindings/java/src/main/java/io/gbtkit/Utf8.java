package io.gbtkit;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** C strings. JNI's own conversions are not used, as their UTF-8 is not the standard one. */
final class Utf8 {
  private Utf8() {}

  static byte[] encode(String text, String what) {
    if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw new GbtException(
          Status.INVALID_ARGUMENT, what + " holds a NUL or half of a surrogate pair");
    }
    return (text + '\0').getBytes(StandardCharsets.UTF_8);
  }

  /** The names end to end, or null if there are none. */
  static byte[] encodeNames(List<String> names, int features) {
    if (names.isEmpty()) return null;
    if (names.size() != features) {
      throw new GbtException(
          Status.SHAPE_MISMATCH,
          "there are " + names.size() + " feature names, but " + features + " features");
    }
    var bytes = new ByteArrayOutputStream();
    for (int i = 0; i < features; i++) bytes.writeBytes(encode(names.get(i), "feature name " + i));
    return bytes.toByteArray();
  }

  static String at(long address) {
    return new String(Native.textAt(address), StandardCharsets.UTF_8);
  }
}
