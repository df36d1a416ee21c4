package dev.graft.apps.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A standalone master, and a worker on which each job gets two executors. */
public final class Cluster implements AutoCloseable {
  private final SparkHome spark;
  private final Path work;
  private final String address;
  private final Program master;
  private final Program worker;

  public Cluster(SparkHome spark, Path directory) throws IOException, InterruptedException {
    this.spark = spark;
    work = Files.createTempDirectory(directory, "work");
    int port = Program.freePort();
    address = "spark://127.0.0.1:" + port;
    master = daemon("master.Master", "--port", "" + port).awaitPort(port);
    worker =
        daemon(
            "worker.Worker",
            "--cores",
            "2",
            "--memory",
            "4g",
            "--work-dir",
            work.toString(),
            address);
  }

  public Output submit(List<String> arguments) throws IOException, InterruptedException {
    List<String> all =
        new ArrayList<>(
            List.of(
                "spark.master=" + address,
                "spark.executor.cores=1",
                "spark.cores.max=2",
                "spark.scheduler.minRegisteredResourcesRatio=1",
                "spark.scheduler.maxRegisteredResourcesWaitingTime=3m"));
    all.addAll(arguments);
    return spark.start("spark-submit", all).awaitExit(0);
  }

  /** What Graft logged in each executor of the latest job. */
  public List<List<String>> executorLogs() throws IOException {
    List<List<String>> logs = new ArrayList<>();
    try (Stream<Path> jobs = Files.list(work)) {
      Path latest = jobs.max(Comparator.naturalOrder()).orElseThrow();
      for (String executor : List.of("0", "1")) {
        logs.add(
            new Output(List.of(), Files.readAllLines(latest.resolve(executor).resolve("stderr")))
                .log());
      }
    }
    return logs;
  }

  @Override
  public void close() {
    worker.close();
    master.close();
  }

  private Program daemon(String name, String... options) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of("org.apache.spark.deploy." + name, "--host", "127.0.0.1", "--webui-port", "0"));
    arguments.addAll(List.of(options));
    return spark.start("spark-class", arguments);
  }
}
