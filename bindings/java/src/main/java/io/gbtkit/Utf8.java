package io.gbtkit;

import java.nio.charset.StandardCharsets;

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

  static String at(long address) {
    return Memory.at(address).getString(0);
  }
}
