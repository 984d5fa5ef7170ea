package io.gbtkit;

/**
 * Where a resource's rows fall among one feature's buckets. The weights, {@code below}, {@code
 * above} and {@code unseen} add up to {@code total}.
 *
 * @param weights the weight in each bucket, by id
 * @param below the weight below the {@link FittedRange}, which bucketize gives the first id
 * @param above the weight above that range, which bucketize gives the last id
 * @param unseen the weight of categories with no id of their own, which bucketize gives "other"
 * @param total the weight of the ranked rows
 * @param error no weight is further than this from the truth
 * @param missingRows the rows whose value is missing, which have no weight
 * @param rows every row added
 */
public record BucketWeights(
    double[] weights,
    double below,
    double above,
    double unseen,
    double total,
    double error,
    long missingRows,
    long rows) {
  static BucketWeights read(double[] weights, Reply reply) {
    return new BucketWeights(
        weights,
        reply.nextDouble(),
        reply.nextDouble(),
        reply.nextDouble(),
        reply.nextDouble(),
        reply.nextDouble(),
        reply.nextLong(),
        reply.nextLong());
  }
}
