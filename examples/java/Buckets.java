// Fits a table with text and gaps, and prints the bucket ids of its rows.
// Run it with: java -cp gbtkit.jar Buckets.java

import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import io.gbtkit.Column;

void main() {
  var table =
      Batch.columns(
          Column.of(new String[] {"SFO", "JFK", "SFO", null}).withName("origin"),
          Column.of(new double[] {-4, Double.NaN, 25, 90}).withName("delay"));
  try (var bucketizer = Bucketizer.fit(table, 255)) {
    IO.println(Arrays.toString(bucketizer.bucketize(table)));
  }
}
