import java.io.IOException;
import java.util.Properties;
import org.apache.datasketches.kll.KllFloatsSketch;

/** The peer of Java's `sketch`: DataSketches KLL on one thread, fed whole columns. */
final class Kll {
  private Kll() {}

  public static void main(String[] args) throws IOException {
    Job.serve(Kll::sketch);
  }

  private static void sketch(Job job) throws IOException {
    int rows = job.count("rows");
    int features = job.count("features");
    int k = (int) Math.round(1.5 / job.real("epsilon")); // Its rank error is then about epsilon.
    float[] columns = job.readFloats("values");
    double[] fractions = job.fractions();
    double[] quantiles = new double[features * fractions.length];
    job.time(
        () -> {
          int next = 0;
          for (int feature = 0; feature < features; feature++) {
            KllFloatsSketch sketch = KllFloatsSketch.newHeapInstance(k);
            sketch.update(columns, feature * rows, rows);
            for (float value : sketch.getQuantiles(fractions)) quantiles[next++] = value;
          }
        });
    job.write("quantiles", quantiles);
    job.reply("version", version());
  }

  private static String version() throws IOException {
    String path = "/META-INF/maven/org.apache.datasketches/datasketches-java/pom.properties";
    try (var in = KllFloatsSketch.class.getResourceAsStream(path)) {
      var properties = new Properties();
      properties.load(in);
      return properties.getProperty("version");
    }
  }
}
