import io.gbtkit.CopyOptions;
import io.gbtkit.Slice;
import io.gbtkit.TensorView;
import io.gbtkit.Variable;
import java.io.IOException;
import java.util.Arrays;

/** Assigns to a slice of a variable. */
final class SliceJob {
  private SliceJob() {}

  static void run(Job job) throws IOException {
    switch (job.text("dtype")) {
      case "float32" -> {
        float[] tensor = job.readFloats("tensor");
        assign(job, TensorView.of(tensor), TensorView.of(job.readFloats("value")));
        job.write("result", tensor);
      }
      case "uint8" -> {
        byte[] tensor = job.readBytes("tensor");
        assign(job, TensorView.of(tensor), TensorView.of(job.readBytes("value")));
        job.write("result", tensor);
      }
      default -> throw new IllegalArgumentException("unknown dtype " + job.text("dtype"));
    }
  }

  private static void assign(Job job, TensorView tensor, TensorView elements) {
    long[] shape = Arrays.stream(job.text("shape").split(" ")).mapToLong(Long::parseLong).toArray();
    Slice slice = Slice.parse(job.text("index"));
    TensorView value = elements.reshape(slice.resultShape(shape));
    var options = CopyOptions.DEFAULT.withMaxThreads(job.count("threads"));
    try (var variable = Variable.wrap(tensor.reshape(shape))) {
      job.time(() -> variable.assign(slice, value, options));
    }
  }
}
