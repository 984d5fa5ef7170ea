import io.gbtkit.Bucketizer;
import io.gbtkit.Gbtkit;
import java.io.IOException;
import java.util.Arrays;

/** Times jobs through the Java binding, on arrays in the heap. */
final class Runner {
  private Runner() {}

  public static void main(String[] args) throws IOException {
    Job.serve(
        job -> {
          switch (job.text("job")) {
            case "assign" -> SliceJob.run(job);
            case "fit-bucketize-sparse" -> SparseJob.run(job);
            default -> TableJobs.run(job);
          }
          job.reply("target", Gbtkit.simdTarget());
        });
  }

  static void writeBoundaries(Job job, Bucketizer bucketizer) throws IOException {
    int buckets = job.count("buckets");
    double[] padded = new double[bucketizer.numFeatures() * buckets];
    Arrays.fill(padded, Double.NaN);
    for (int feature = 0; feature < bucketizer.numFeatures(); feature++) {
      double[] edges = bucketizer.feature(feature).boundariesAsDoubles();
      System.arraycopy(edges, 0, padded, feature * buckets, edges.length);
    }
    job.write("boundaries", padded);
  }
}
