package io.gbtkit;

import java.nio.charset.StandardCharsets;

/** A refused call, which has changed nothing. The message names the cause. */
public final class GbtException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The kind of failure. */
  private final Status code;

  GbtException(Status code, String message) {
    super(message);
    this.code = code;
  }

  /** Called by native code. */
  GbtException(int code, byte[] message) {
    this(Status.of(code), new String(message, StandardCharsets.UTF_8));
  }

  /** {@return the kind of failure} */
  public Status code() {
    return code;
  }
}
