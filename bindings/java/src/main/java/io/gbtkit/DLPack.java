package io.gbtkit;

/**
 * Shares tensors in CPU memory with other libraries, by the addresses of DLPack's structs. An
 * address cannot be checked: a wrong or stale one can crash the JVM.
 */
public final class DLPack {
  private DLPack() {}

  /**
   * {@return a view of a {@code DLManagedTensorVersioned}, read-only if that is} It is valid until
   * the tensor is deleted, which is left to you.
   */
  public static TensorView view(long managedTensor) {
    var view = new TensorView(Memory.borrowed(null), Native.dlpackView(managedTensor, true));
    return Native.dlpackIsReadOnly(managedTensor) ? view.asReadOnly() : view;
  }

  /**
   * {@return a view of a {@code DLTensor}, or of a {@code DLManagedTensor}, which starts with one}
   */
  public static TensorView viewUnversioned(long tensor) {
    return new TensorView(Memory.borrowed(null), Native.dlpackView(tensor, false));
  }

  /**
   * {@return a new {@code DLManagedTensorVersioned} over a variable that owns its memory} The
   * memory lasts until the variable is closed and the consumer, or {@link #delete}, has deleted the
   * tensor. Access through it is not atomic to calls on the variable.
   */
  public static long export(Variable variable) {
    return variable.export(true);
  }

  /** {@return a new {@code DLManagedTensor}, for a consumer that predates DLPack 1.0} */
  public static long exportUnversioned(Variable variable) {
    return variable.export(false);
  }

  /** Calls the deleter of a {@code DLManagedTensorVersioned}, which must be done just once. */
  public static void delete(long managedTensor) {
    Native.dlpackDelete(managedTensor, true);
  }

  /** Calls the deleter of a {@code DLManagedTensor}, which must be done just once. */
  public static void deleteUnversioned(long managedTensor) {
    Native.dlpackDelete(managedTensor, false);
  }
}
