package io.gbtkit.spark;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A standalone master and its workers, as child processes that listen on loopback alone. */
final class Cluster implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final Path home;
  private final int port;
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final Thread cleanUp = new Thread(this::stopAll);

  /** Makes a Spark home of the jars on the class path, less gbtkit's, which a job must ship. */
  Cluster(Path home) throws IOException {
    this.home = home;
    Path jars = Files.createDirectory(home.resolve("jars"));
    int count = 0;
    for (Path jar : classPath().filter(path -> !isGbtkit(path)).toList()) {
      Files.createSymbolicLink(jars.resolve(count++ + ".jar"), jar);
    }
    try (var free = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
      port = free.getLocalPort();
    }
    Runtime.getRuntime().addShutdownHook(cleanUp);
  }

  static String gbtkitJars() {
    Path binding = classPath().filter(Cluster::isGbtkit).findFirst().orElseThrow();
    return binding + "," + System.getProperty("gbtkit.spark.jar");
  }

  String url() {
    return "spark://" + HOST + ":" + port;
  }

  void startMaster() throws IOException {
    start("master.Master", "--port", Integer.toString(port));
  }

  Process startWorker() throws IOException {
    String work = home.resolve("work" + processes.size()).toString();
    return start("worker.Worker", "--cores", "1", "--memory", "1g", "--work-dir", work, url());
  }

  /** Ends a process and its executors without warning, as the loss of a machine does. */
  static void stop(Process process) {
    List<ProcessHandle> executors = process.descendants().toList();
    process.destroyForcibly();
    executors.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  @Override
  public void close() {
    stopAll();
    Runtime.getRuntime().removeShutdownHook(cleanUp);
  }

  private void stopAll() {
    processes.forEach(Cluster::stop);
  }

  // A daemon's web page cannot be turned off, so it gets a free port on loopback.
  private Process start(String daemon, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m"));
    command.addAll(List.of("-Dspark.master.rest.enabled=false", "-Djava.io.tmpdir=" + home));
    command.addAll(List.of("-cp", home + "/jars/*", "org.apache.spark.deploy." + daemon));
    command.addAll(List.of("--host", HOST, "--webui-port", "0"));
    command.addAll(List.of(arguments));

    var builder = new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true);
    builder.redirectOutput(home.resolve(daemon + processes.size() + ".log").toFile());
    builder.environment().put("SPARK_HOME", home.toString());
    builder.environment().put("SPARK_SCALA_VERSION", "2.13");
    builder.environment().put("SPARK_LOCAL_IP", HOST);
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  private static Stream<Path> classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> entry.endsWith(".jar"))
        .map(Path::of);
  }

  private static boolean isGbtkit(Path jar) {
    return jar.getFileName().toString().startsWith("gbtkit");
  }
}
