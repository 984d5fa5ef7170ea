package io.gbtkit;

/**
 * One bucket of a feature.
 *
 * @param lower the low end of its range, in the feature's unit, or missing where it has none
 * @param upper the high end, likewise. The feature's {@link Rule} says which end belongs to it.
 * @param category its category, or missing for "other" and for a range
 * @param representative a value to stand for it: its category, or the middle of its range, where the
 *     fitted range closes the outer ones. It is missing for "other", and without boundaries.
 * @param share its share of the feature's fitted weight, of which missing rows have none. It is NaN
 *     if the bucketizer was not fitted, or was saved in format 1.
 * @param label for people, such as {@code (2.5, 7]} or {@code "JFK"}. It may be shortened.
 */
public record Bucket(
    Scalar lower,
    Scalar upper,
    Scalar category,
    Scalar representative,
    double share,
    String label) {
  static Bucket read(Reply reply) {
    return new Bucket(
        reply.nextScalar(),
        reply.nextScalar(),
        reply.nextScalar(),
        reply.nextScalar(),
        reply.nextDouble(),
        reply.rest());
  }
}
