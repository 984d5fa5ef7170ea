import io.gbtkit.Bucketizer;
import io.gbtkit.DType;
import io.gbtkit.QuantileOptions;
import io.gbtkit.QuantileResource;
import io.gbtkit.SparseMatrix;
import io.gbtkit.TensorView;
import java.io.IOException;

/** Fits and bucketizes a CSR matrix, which stays sparse. */
final class SparseJob {
  private final Job job;
  private final SparseMatrix matrix;
  private final byte[] storedIds;
  private final byte[] absentIds;
  private Bucketizer bucketizer;

  private SparseJob(Job job) throws IOException {
    this.job = job;
    int features = job.count("features");
    int[] offsets = job.readInts("offsets");
    int[] indices = job.readInts("indices");
    float[] values = job.readFloats("values");
    matrix = SparseMatrix.csr(job.count("rows"), features, offsets, indices, values);
    storedIds = new byte[values.length];
    absentIds = new byte[features];
  }

  static void run(Job job) throws IOException {
    var sparse = new SparseJob(job);
    job.time(sparse::fitAndBucketize);
    try (Bucketizer last = sparse.bucketizer) {
      Runner.writeBoundaries(job, last);
    }
    job.write("stored_ids", sparse.storedIds);
    job.write("absent_ids", sparse.absentIds);
  }

  private void fitAndBucketize() {
    int threads = job.count("threads");
    var options = QuantileOptions.DEFAULT.withMaxThreads(threads);
    try (var resource = QuantileResource.create(matrix.numFeatures(), options)) {
      resource.add(matrix);
      resource.flush(job.count("buckets"));
      if (bucketizer != null) bucketizer.close();
      bucketizer = resource.bucketizer();
      TensorView stored = TensorView.of(storedIds).as(DType.UINT8);
      bucketizer.bucketizeSparse(matrix, stored, TensorView.of(absentIds).as(DType.UINT8), threads);
    }
  }
}
