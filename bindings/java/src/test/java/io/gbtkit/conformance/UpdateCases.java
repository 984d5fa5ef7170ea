package io.gbtkit.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.gbtkit.CopyOptions;
import io.gbtkit.DType;
import io.gbtkit.Slice;
import io.gbtkit.TensorView;
import io.gbtkit.Variable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Locale;

/** Each case runs on a variable over an array, and on one over a direct buffer. */
final class UpdateCases {
  private UpdateCases() {}

  static void check(Case test) {
    byte[] before = bytes(test, "bytes");
    ByteBuffer direct = ByteBuffer.allocateDirect(before.length).put(before).flip();
    check(test, ByteBuffer.wrap(before.clone()));
    check(test, direct);
  }

  private static void check(Case test, ByteBuffer memory) {
    byte[] expected = bytes(test, "bytes");
    try (Variable variable = Variable.wrap(view(test, memory, test.longs("shape")))) {
      if (test.text("op").equals("gather")) {
        test.attempt(() -> checkGathered(test, variable.gather(indices(test))));
      } else if (test.attempt(() -> write(test, variable))) {
        expected = bytes(test, "result_bytes");
      }
    }
    byte[] after = new byte[expected.length];
    memory.get(after);
    assertArrayEquals(expected, after, "the tensor");
  }

  private static void checkGathered(Case test, TensorView rows) {
    byte[] bytes = new byte[(int) rows.size() * rows.dtype().size()];
    rows.read(Slice.ALL, view(test, ByteBuffer.wrap(bytes), test.longs("result_shape")));
    assertArrayEquals(bytes(test, "result_bytes"), bytes, "result_bytes");
  }

  private static void write(Case test, Variable variable) {
    TensorView value =
        test.has("source_index")
            ? variable.view().slice(test.text("source_index"))
            : view(test, ByteBuffer.wrap(bytes(test, "value_bytes")), test.longs("value_shape"));
    var options = new CopyOptions(test.flag("broadcast"), 0);
    switch (test.text("op")) {
      case "add" -> variable.add(Slice.parse(test.text("index")), value, options);
      case "scatter" -> variable.scatter(indices(test), value, options);
      default -> variable.scatterAdd(indices(test), value, options);
    }
  }

  private static TensorView indices(Case test) {
    String dtype = test.text("indices_dtype").replace("int", "i");
    return test.vector("indices", dtype).reshape(test.longs("indices_shape"));
  }

  private static TensorView view(Case test, ByteBuffer memory, long[] shape) {
    DType dtype = DType.valueOf(test.text("dtype").toUpperCase(Locale.ROOT));
    return TensorView.of(memory.order(ByteOrder.LITTLE_ENDIAN), dtype).reshape(shape);
  }

  private static byte[] bytes(Case test, String key) {
    return HexFormat.of().parseHex(test.text(key));
  }
}
