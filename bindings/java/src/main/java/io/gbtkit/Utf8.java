package io.gbtkit;

import java.nio.charset.StandardCharsets;

/**
 * Text for C. JNI's own conversions are not used, as their UTF-8 is not the standard one. Half of
 * a surrogate pair is refused, where {@link String#getBytes} would turn it into another text.
 */
final class Utf8 {
  private Utf8() {}

  /** A C string. */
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

  static byte[] bytes(CharSequence text) {
    byte[] bytes = new byte[Memory.arrayLength(size(text))];
    write(text, bytes, 0);
    return bytes;
  }

  /** The bytes that a text takes. */
  static long size(CharSequence text) {
    long size = 0;
    for (int i = 0; i < text.length(); ) {
      int code = Character.codePointAt(text, i);
      if (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE) {
        throw new GbtException(Status.INVALID_ARGUMENT, "the text holds half of a surrogate pair");
      }
      size += 1 + continuationBytes(code);
      i += Character.charCount(code);
    }
    return size;
  }

  /** Writes a text that {@link #size} took. Unlike Java's encoders, it allocates nothing. */
  static void write(CharSequence text, byte[] bytes, int at) {
    for (int i = 0; i < text.length(); ) {
      int code = Character.codePointAt(text, i);
      int rest = continuationBytes(code);
      bytes[at++] = (byte) (rest == 0 ? code : 0xff80 >> rest | code >> 6 * rest);
      while (rest-- > 0) bytes[at++] = (byte) (0x80 | code >> 6 * rest & 0x3f);
      i += Character.charCount(code);
    }
  }

  private static int continuationBytes(int code) {
    return code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  }
}
