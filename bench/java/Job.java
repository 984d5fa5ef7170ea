import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One request of the runner protocol, and its reply. */
final class Job {
  interface Handler {
    void run(Job job) throws IOException;
  }

  private static final double WARM_UP_SECONDS = 0.6;

  private final Map<String, String> fields;
  private final Map<String, Object> reply = new LinkedHashMap<>();

  private Job(String line) {
    fields =
        Arrays.stream(line.split("\t"))
            .map(field -> field.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  static void serve(Handler handler) throws IOException {
    var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      var job = new Job(line);
      try {
        handler.run(job);
      } catch (IOException | RuntimeException e) {
        job.reply.clear();
        job.reply("error", e.toString().replaceAll("\\s", " "));
      }
      System.out.println(
          job.reply.entrySet().stream().map(Object::toString).collect(Collectors.joining("\t")));
    }
  }

  String text(String name) {
    return fields.get(name);
  }

  int count(String name) {
    return Integer.parseInt(text(name));
  }

  double real(String name) {
    return Double.parseDouble(text(name));
  }

  double[] fractions() {
    int buckets = count("buckets");
    return IntStream.range(1, buckets).mapToDouble(i -> (double) i / buckets).toArray();
  }

  byte[] readBytes(String name) throws IOException {
    return Files.readAllBytes(Path.of(text(name)));
  }

  int[] readInts(String name) throws IOException {
    var stored = inNativeOrder(readBytes(name)).asIntBuffer();
    int[] values = new int[stored.capacity()];
    stored.get(values);
    return values;
  }

  float[] readFloats(String name) throws IOException {
    var stored = inNativeOrder(readBytes(name)).asFloatBuffer();
    float[] values = new float[stored.capacity()];
    stored.get(values);
    return values;
  }

  double[] readDoubles(String name) throws IOException {
    var stored = inNativeOrder(readBytes(name)).asDoubleBuffer();
    double[] values = new double[stored.capacity()];
    stored.get(values);
    return values;
  }

  void write(String name, byte[] bytes) throws IOException {
    Files.write(Path.of(text("out"), name), bytes);
  }

  void write(String name, float[] values) throws IOException {
    byte[] bytes = new byte[values.length * Float.BYTES];
    inNativeOrder(bytes).asFloatBuffer().put(values);
    write(name, bytes);
  }

  void write(String name, double[] values) throws IOException {
    byte[] bytes = new byte[values.length * Double.BYTES];
    inNativeOrder(bytes).asDoubleBuffer().put(values);
    write(name, bytes);
  }

  void reply(String name, Object value) {
    reply.put(name, value);
  }

  /** Replies with the best time within the budget, once the compiler has had time to settle. */
  void time(Runnable work) {
    bestTime(work, WARM_UP_SECONDS, 1);
    reply("seconds", bestTime(work, real("budget"), 2));
  }

  private static ByteBuffer inNativeOrder(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  private static double bestTime(Runnable work, double seconds, int leastRepeats) {
    long best = Long.MAX_VALUE;
    long end = System.nanoTime() + (long) (seconds * 1e9);
    for (int repeats = 0; repeats < leastRepeats || System.nanoTime() < end; repeats++) {
      long start = System.nanoTime();
      work.run();
      best = Math.min(best, System.nanoTime() - start);
    }
    return best / 1e9;
  }
}
