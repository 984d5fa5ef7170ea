package io.gbtkit;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** A native object that is destroyed once it is closed, or unreachable, and no call is using it. */
final class Handle implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();

  private final String name;
  final Use use;
  private final Cleaner.Cleanable cleanable;

  Handle(String name, long pointer, LongConsumer destroy) {
    this.name = name;
    use = new Use(pointer, destroy);
    cleanable = CLEANER.register(this, use::retire);
  }

  /** Starts a call. It neither waits nor allocates. */
  Use lease() {
    boolean started = use.calls.getAndUpdate(count -> count < 0 ? count : count + 1) >= 0;
    Reference.reachabilityFence(this);
    if (!started) throw new GbtException(Status.FAILED_PRECONDITION, "the " + name + " is closed");
    return use;
  }

  /** Makes a call on the object's pointer. */
  <T> T call(LongFunction<T> function) {
    try (Use self = lease()) {
      return function.apply(self.pointer);
    }
  }

  void run(LongConsumer function) {
    try (Use self = lease()) {
      function.accept(self.pointer);
    }
  }

  @Override
  public void close() {
    cleanable.clean();
  }

  /** Counts the calls in progress. One object serves as the lease of them all. */
  static final class Use implements AutoCloseable {
    private static final int CLOSED = Integer.MIN_VALUE;

    final long pointer;
    private final LongConsumer destroy;
    private final AtomicInteger calls = new AtomicInteger();

    private Use(long pointer, LongConsumer destroy) {
      this.pointer = pointer;
      this.destroy = destroy;
    }

    @Override
    public void close() {
      if (calls.decrementAndGet() == CLOSED) destroy.accept(pointer);
    }

    private void retire() {
      if (calls.addAndGet(CLOSED) == CLOSED) destroy.accept(pointer);
    }
  }
}
