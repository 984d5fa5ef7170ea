package io.gbtkit;

import java.io.InvalidObjectException;
import java.io.Serializable;

/** The serialized form of a resource or a bucketizer: the bytes that it saves. */
record Saved(boolean isResource, byte[] bytes) implements Serializable {
  private Object readResolve() throws InvalidObjectException {
    try {
      return isResource ? QuantileResource.load(bytes) : Bucketizer.load(bytes);
    } catch (GbtException e) {
      throw (InvalidObjectException) new InvalidObjectException(e.getMessage()).initCause(e);
    }
  }

  static InvalidObjectException required() {
    return new InvalidObjectException("the stream does not hold saved bytes");
  }
}
