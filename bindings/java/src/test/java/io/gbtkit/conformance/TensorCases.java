package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gbtkit.CopyOptions;
import io.gbtkit.DType;
import io.gbtkit.Slice;
import io.gbtkit.TensorView;
import io.gbtkit.Variable;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Each case runs on a variable in native memory, and on one that wraps an array. */
final class TensorCases {
  private TensorCases() {}

  static void slice(Case test) {
    Slice slice =
        Slice.of(test.longs("begin"), test.longs("end"), test.longs("strides"))
            .beginMask(test.integer("begin_mask"))
            .endMask(test.integer("end_mask"))
            .ellipsisMask(test.integer("ellipsis_mask"))
            .newAxisMask(test.integer("new_axis_mask"))
            .shrinkAxisMask(test.integer("shrink_axis_mask"));
    onEachVariable(
        test,
        variable -> {
          long[] expected = variable.view().toLongArray();
          if (test.attempt(() -> variable.read(slice))) {
            TensorView part = variable.read(slice);
            long[] positions = test.longs("positions");
            assertArrayEquals(test.longs("result_shape"), part.shape(), "result_shape");
            assertArrayEquals(positions, part.toLongArray(), "positions");
            variable.assign(slice, counting(-positions.length, part.shape()));
            for (int i = 0; i < positions.length; i++) {
              expected[(int) positions[i]] = i - positions.length;
            }
          } else {
            test.attempt(() -> variable.assign(slice, counting(-1), CopyOptions.BROADCAST));
          }
          assertArrayEquals(expected, variable.view().toLongArray(), "after assigning");
        });
  }

  static void assign(Case test) {
    onEachVariable(
        test,
        variable -> {
          long[] before = variable.view().toLongArray();
          boolean assigned = test.attempt(() -> assign(test, variable));
          assertArrayEquals(
              assigned ? test.longs("result") : before, variable.view().toLongArray(), "result");
        });
  }

  private static void assign(Case test, Variable variable) {
    TensorView value =
        test.has("source_index")
            ? variable.view().slice(test.text("source_index"))
            : counting(1000, test.longs("value_shape"));
    var options = new CopyOptions(test.flag("broadcast"), 0);
    variable.assign(Slice.parse(test.text("index")), value, options);
  }

  private static void onEachVariable(Case test, Consumer<Variable> check) {
    long[] shape = test.longs("shape");
    try (Variable owning = Variable.create(DType.INT64, shape);
        Variable wrapping = Variable.wrap(counting(0, shape))) {
      owning.assign(Slice.ALL, wrapping.view());
      List.of(owning, wrapping).forEach(check);
    }
  }

  private static TensorView counting(long first, long... shape) {
    long size = LongStream.of(shape).reduce(1, Math::multiplyExact);
    return TensorView.of(LongStream.range(first, first + size).toArray()).reshape(shape);
  }
}
