package io.gbtkit;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;

/** A native object that is destroyed once it is closed, or unreachable, and no call is using it. */
final class Handle implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();

  private final String name;
  private final Use use;
  private final Cleaner.Cleanable cleanable;

  Handle(String name, long pointer, LongConsumer destroy) {
    this.name = name;
    use = new Use(pointer, destroy);
    cleanable = CLEANER.register(this, use::retire);
  }

  /** Starts a call. It neither waits nor allocates. */
  Use lease() {
    Use started = tryLease();
    if (started == null) throw closed();
    return started;
  }

  /** Null once the handle is closed. */
  Use tryLease() {
    boolean started = use.start();
    Reference.reachabilityFence(this);
    return started ? use : null;
  }

  GbtException closed() {
    return new GbtException(Status.FAILED_PRECONDITION, "the " + name + " is closed");
  }

  @Override
  public void close() {
    cleanable.clean();
  }

  /** Counts the calls in progress. One object serves as the lease of them all. */
  static final class Use implements Lease {
    private static final int CLOSED = Integer.MIN_VALUE;

    final long pointer;
    private final LongConsumer destroy;
    private final AtomicInteger calls = new AtomicInteger();

    private Use(long pointer, LongConsumer destroy) {
      this.pointer = pointer;
      this.destroy = destroy;
    }

    private boolean start() {
      return calls.getAndUpdate(count -> count < 0 ? count : count + 1) >= 0;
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
