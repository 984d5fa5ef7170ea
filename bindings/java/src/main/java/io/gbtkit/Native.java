package io.gbtkit;

import java.nio.Buffer;

/**
 * The C API, one method to a function. Callers hold a {@link Lease} on every handle that they pass,
 * and keep the arrays that a call pins short: see {@link Pieces}. Nothing here checks for null.
 *
 * <p>Text is UTF-8 that ends in NUL. A struct is its fields in a {@code long[]}, which {@link
 * Reply} reads. A view is data, dtype, rank, shape and strides. A slice is its number of entries,
 * five masks, begin, end and strides.
 */
final class Native {
  static {
    NativeLibrary.load();
  }

  private Native() {}

  static native long version();

  static native long simdTarget();

  static native byte[] textAt(long address);

  static native long bufferAddress(Buffer buffer);

  static native long allocate(long bytes);

  static native void free(long address);

  static native long[] viewContiguous(long data, int dtype, int rank, long[] shape);

  static native void viewCheckBounds(long[] layout, long buffer, long size);

  static native long[] viewSlice(long[] layout, long[] slice);

  static native void viewRead(
      TensorView source, TensorView result, int maxThreads, boolean broadcast);

  static native void viewAssign(
      TensorView target, TensorView value, int maxThreads, boolean broadcast);

  static native long[] sliceParse(byte[] text);

  static native long[] sliceShape(long[] slice, int rank, long[] shape);

  static native long variableCreate(int dtype, int rank, long[] shape);

  static native long variableWrap(long[] layout);

  static native void variableDestroy(long variable);

  static native long[] variableView(long variable);

  static native long bucketizerCreate(
      TensorView[] boundaries, int rule, boolean hasMissingId, int missingId, byte[] names);

  static native void bucketizerDestroy(long bucketizer);

  static native byte[] bucketizerSave(long bucketizer);

  static native long bucketizerLoad(byte[] saved);

  static native int bucketizerNumFeatures(long bucketizer);

  static native long[] bucketizerFeature(long bucketizer, int feature);

  static native void bucketize(long bucketizer, Batch batch, TensorView ids, int maxThreads);

  static native void bucketizeArrays(
      long bucketizer,
      Object values,
      int valuesDtype,
      Object ids,
      int idsDtype,
      int rows,
      int features);

  static native void bucketizeSparse(
      long bucketizer, Batch matrix, TensorView storedIds, TensorView absentIds, int maxThreads);

  static native long resourceCreate(
      int features,
      double epsilon,
      int maxBuckets,
      int maxThreads,
      boolean exact,
      boolean hasMissingId,
      int missingId,
      byte[] names);

  static native void resourceDestroy(long resource);

  static native int resourceNumFeatures(long resource);

  static native double resourceEpsilon(long resource);

  static native long resourcePieceRows(long resource);

  static native boolean resourceNeedsPass(long resource);

  static native boolean resourceIsReady(long resource);

  static native void resourceSetMaxThreads(long resource, int maxThreads);

  static native void resourceAdd(long resource, Batch batch);

  static native void resourceAddAll(long resource, BatchSource batches);

  static native void resourceMerge(long resource, long other);

  static native void resourceFlush(
      long resource, int buckets, long[] bucketsPerFeature, int mode, boolean resetStreams);

  static native void resourceFit(
      long resource,
      Batch table,
      int buckets,
      long[] bucketsPerFeature,
      int mode,
      boolean resetStreams);

  static native void resourceDeserialize(long resource, TensorView[] boundaries, int rule);

  static native long resourceBoundaries(long resource);

  static native void resourceBucketize(long resource, Batch batch, TensorView ids);

  static native long[] resourceStats(long resource, int feature);

  /** {@code result} gets a dtype and a value for each fraction. */
  static native void resourceQuantiles(
      long resource, int feature, double[] fractions, long[] result);

  static native void resourceRanks(long resource, int feature, TensorView values, TensorView ranks);

  static native byte[] resourceSave(long resource);

  static native long resourceLoad(byte[] saved);

  /** Each summary has two views and three counts. */
  static native void resourceAddSummaries(long resource, TensorView[] views, long[] counts);

  static native long resourceFlushSummaries(long resource);

  static native long[] summaryViewMatrix(long[] layout);

  static native long[] summariesGet(long summaries, int feature);

  static native void summariesDestroy(long summaries);

  static native long arrowColumns(long schema);

  static native long arrowRows(long array);

  static native void resourceAddArrowStream(long resource, long stream, byte[] weightColumn);

  static native long[] dlpackView(long address, boolean versioned);

  static native boolean dlpackIsReadOnly(long address);

  static native long dlpackExport(long variable, boolean versioned);

  static native void dlpackDelete(long address, boolean versioned);
}
