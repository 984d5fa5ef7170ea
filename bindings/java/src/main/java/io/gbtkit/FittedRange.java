package io.gbtkit;

/**
 * The least and the greatest value that a numeric feature was fitted on, in its unit. Both are
 * missing if it had none.
 *
 * @param min also missing where the boundaries were given, or were saved in format 1
 * @param max for such boundaries, their last upper edge, if that is their rule
 */
public record FittedRange(Scalar min, Scalar max) {
  static FittedRange read(Reply reply) {
    return new FittedRange(reply.nextScalar(), reply.nextScalar());
  }
}
