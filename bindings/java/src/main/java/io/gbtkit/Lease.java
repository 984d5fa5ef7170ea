package io.gbtkit;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;

/** Does {@link Memory#lease} for all the memory of a call. Many calls may hold one at once. */
final class Lease implements AutoCloseable {
  private final Memory[] memories;

  /** Null views are left out. */
  Lease(Stream<TensorView> views, Memory... others) {
    Stream<Memory> viewed = views.filter(Objects::nonNull).map(view -> view.memory);
    memories = Stream.concat(viewed, Arrays.stream(others)).toArray(Memory[]::new);
  }

  /** Starts a call. It allocates nothing. */
  Lease take() {
    int taken = 0;
    try {
      for (; taken < memories.length; taken++) memories[taken].lease();
      return this;
    } catch (GbtException e) {
      while (taken > 0) memories[--taken].close();
      throw e;
    }
  }

  @Override
  public void close() {
    for (Memory memory : memories) memory.close();
  }
}
