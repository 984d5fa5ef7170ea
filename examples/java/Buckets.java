import io.gbtkit.Batch;
import io.gbtkit.Bucketizer;
import java.util.Arrays;

/** Cuts a table into buckets. Run it with {@code java -cp gbtkit.jar Buckets.java}. */
public final class Buckets {
  private Buckets() {}

  public static void main(String[] args) {
    float[] table = {31, 52_000, 45, Float.NaN, 22, 18_500, 58, 97_000}; // age, income
    byte[] ids = new byte[table.length];
    try (Bucketizer buckets = Bucketizer.fit(Batch.matrix(table, 4, 2), 255)) {
      buckets.bucketize(table, ids);
    }

    System.out.println(Arrays.toString(ids));
    if (!Arrays.equals(ids, new byte[] {1, 1, 2, 3, 0, 0, 3, 2})) System.exit(1);
  }
}
