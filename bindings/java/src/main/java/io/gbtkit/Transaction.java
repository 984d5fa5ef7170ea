package io.gbtkit;

/**
 * Batches that join a resource all together, or not at all. Until {@link #commit}, the resource is
 * neither locked nor changed, and may even be closed. See {@link QuantileResource#begin}.
 */
public final class Transaction implements AutoCloseable {
  private final Handle handle;
  private final int maxThreads;

  Transaction(long pointer, int maxThreads) {
    handle = new Handle("transaction", pointer, Native::transactionDestroy);
    this.maxThreads = maxThreads;
  }

  /** Takes every row of a batch, as an empty resource would, or none if one is refused. */
  public void add(Batch batch) {
    try (var self = handle.lease();
        var _ = batch.lease()) {
      Native.transactionAdd(self.pointer, batch, maxThreads);
    }
  }

  /** Merges the batches into the resource. After that, {@code add} and this call are refused. */
  public void commit() {
    handle.run(Native::transactionCommit);
  }

  /** Drops any batches that were not committed, once the calls in progress have finished. */
  @Override
  public void close() {
    handle.close();
  }
}
