package io.gbtkit;

/**
 * The C API, one method to a function. Callers hold a lease on every handle and all the memory that
 * they pass. Where a method takes {@code maxThreads} and its function does not, that limits the
 * copying of arrays. Nothing here checks for null.
 *
 * <p>Text is UTF-8 that ends in NUL. A struct is its fields in a {@code long[]}, which {@link
 * Reply} reads. A view is data, dtype, rank, shape and strides. A slice is its number of entries,
 * five masks, begin, end and strides. Arguments that mix numbers and text are a {@link Request}.
 */
final class Native {
  static {
    NativeLibrary.load();
  }

  private Native() {}

  /** C's number for a type, kind, unit or dialect, or 0 for null. */
  static int number(Enum<?> constant) {
    return constant == null ? 0 : constant.ordinal() + 1;
  }

  static native long version();

  static native int versionNumber();

  static native long simdTarget();

  static native long[] viewContiguous(long data, int dtype, int rank, long[] shape);

  static native void viewCheckBounds(long[] layout, long buffer, long size);

  static native long[] viewSlice(long[] layout, long[] slice);

  static native void viewCopy(
      TensorView to, TensorView from, int access, int maxThreads, boolean broadcast);

  static native void viewRows(
      TensorView table,
      TensorView indices,
      TensorView list,
      int access,
      int maxThreads,
      boolean broadcast);

  static native long[] sliceParse(byte[] text);

  static native long[] sliceShape(long[] slice, int rank, long[] shape);

  static native long variableCreate(int dtype, int rank, long[] shape);

  static native long variableWrap(long[] layout);

  static native void variableDestroy(long variable);

  static native long[] variableView(long variable);

  static native long bucketizerCreate(
      TensorView[] boundaries, int rule, boolean hasMissingId, int missingId, byte[] specs);

  static native long bucketizerFit(Batch table, long[] cuts, long[] options, byte[] specs);

  static native long bucketizerClone(long bucketizer);

  static native void bucketizerDestroy(long bucketizer);

  static native byte[] bucketizerSave(long bucketizer);

  static native long bucketizerLoad(byte[] saved);

  static native int bucketizerNumFeatures(long bucketizer);

  static native long[] bucketizerFeature(long bucketizer, int feature);

  static native int bucketizerFindFeature(long bucketizer, byte[] name);

  static native long[] bucketizerFeatureSpec(long bucketizer, int feature);

  static native double bucketizerMissingShare(long bucketizer, int feature);

  static native long[] bucketizerBucket(long bucketizer, int feature, int id);

  static native byte[] bucketizerDescribe(long bucketizer, int maxBuckets);

  static native long[] bucketizerFittedRange(long bucketizer, int feature);

  static native byte[] bucketizerToJson(long bucketizer);

  /** {@code column} may be null. */
  static native byte[] bucketizerToSql(long bucketizer, int feature, int dialect, byte[] column);

  static native byte[] bucketizerToLightGbmBins(long bucketizer);

  static native byte[] bucketizerToCatBoostBorders(long bucketizer);

  static native long bucketizerThresholds(long bucketizer, int feature, TensorView thresholds);

  static native void bucketize(
      long bucketizer, Batch batch, TensorView ids, int maxThreads, long pieceRows);

  static native void bucketizeArrays(
      long bucketizer,
      Object values,
      int valuesDtype,
      Object ids,
      int idsDtype,
      int rows,
      int features);

  /** {@code features} may be null. */
  static native void bucketizeRow(
      long bucketizer, byte[] scalars, int size, long[] features, int[] ids);

  static native void bucketizeSparse(
      long bucketizer, Batch matrix, TensorView storedIds, TensorView absentIds, int maxThreads);

  static native long resourceCreate(int features, long[] options, byte[] specs);

  static native long resourceClone(long resource);

  static native long resourceSelect(long resource, long[] features);

  static native long resourceSelectNamed(long resource, byte[] names);

  static native void resourceReset(long resource);

  static native void resourceDestroy(long resource);

  static native int resourceNumFeatures(long resource);

  static native int resourceFindFeature(long resource, byte[] name);

  static native long[] resourceFeatureSpec(long resource, int feature);

  static native double resourceEpsilon(long resource);

  static native long resourcePieceRows(long resource);

  static native boolean resourceNeedsPass(long resource);

  static native boolean resourceIsReady(long resource);

  static native void resourceSetMaxThreads(long resource, int maxThreads);

  static native void resourceAdd(long resource, Batch batch, int maxThreads);

  static native long resourceBegin(long resource);

  static native void transactionAdd(long transaction, Batch batch, int maxThreads);

  static native void transactionCommit(long transaction);

  static native void transactionDestroy(long transaction);

  static native void resourceMerge(long resource, long other);

  static native void resourceFlush(long resource, long[] cuts);

  static native long resourceFit(long resource, Batch table, long[] cuts, int maxThreads);

  static native void resourceDeserialize(long resource, TensorView[] boundaries, int rule);

  static native long resourceBoundaries(long resource);

  static native void resourceBucketize(long resource, Batch batch, TensorView ids, int maxThreads);

  static native long[] resourceStats(long resource, int feature);

  /** {@code result} gets the two words of a {@code gbt_value} for each fraction. */
  static native void resourceQuantiles(
      long resource, int feature, TensorView fractions, TensorView result);

  static native void resourceRanks(long resource, int feature, TensorView values, TensorView ranks);

  static native long[] resourceBucketWeights(
      long resource, long bucketizer, int feature, TensorView weights);

  /** {@code drifts} gets {@link Drift#WORDS} words for each feature. */
  static native void resourceCompare(long resource, long baseline, int numBuckets, long[] drifts);

  static native byte[] resourceSave(long resource);

  static native long resourceLoad(byte[] saved);

  /** Each summary has two views and three counts. */
  static native void resourceAddSummaries(long resource, TensorView[] views, long[] counts);

  static native long resourceFlushSummaries(long resource);

  static native long[] summaryViewMatrix(long[] layout);

  static native long summariesMake(Batch batch, long[] options, byte[] specs);

  static native int summariesCount(long summaries);

  static native long[] summariesGet(long summaries, int feature);

  static native void summariesDestroy(long summaries);

  static native void resourceAddArrowStream(long resource, long stream, byte[] weightColumn);

  static native long[] dlpackView(long address, boolean versioned);

  static native boolean dlpackIsReadOnly(long address);

  static native long dlpackExport(long variable, boolean versioned);

  static native void dlpackDelete(long address, boolean versioned);
}
