package dev.graft.apps.harness;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Hadoop's mini cluster with one node, in a JVM of its own, with all its ports on loopback. */
public final class YarnCluster implements AutoCloseable {
  private final Path directory;
  private final Path site;
  private final Program cluster;

  public YarnCluster(Path parent) throws IOException, InterruptedException {
    directory = Files.createTempDirectory(parent, "yarn");
    site = Files.createDirectory(directory.resolve("site"));
    int port = Program.freePort();
    try (Writer file = Files.newBufferedWriter(site.resolve("yarn-site.xml"))) {
      configuration(port).writeXml(file);
    }
    cluster =
        new ForkedJvm(directory)
            // The mini cluster is of the Hadoop that this Spark brings.
            .classPath(Files.readString(Path.of(System.getProperty("gluten.spark"))))
            .first(site)
            .last(Path.of("test-classes").toAbsolutePath())
            .last(Path.of("jars/yarn/*").toAbsolutePath())
            .start(Daemon.class)
            .awaitPort(port);
  }

  /** Runs a job in cluster mode, with one executor, and returns what its driver wrote. */
  public Output submit(SparkHome spark, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> all =
        new ArrayList<>(
            List.of(
                "--master=yarn",
                "--deploy-mode=cluster",
                "spark.executor.instances=1",
                "spark.yarn.maxAppAttempts=1",
                "spark.yarn.stagingDir=" + directory.toUri(),
                "spark.yarn.jars=local:" + spark.jars() + "/*"));
    for (String variable : List.of("JAVA_HOME", "PYSPARK_PYTHON", "SPARK_LOCAL_IP")) {
      String setting = variable + "=" + spark.environment().get(variable);
      all.add("spark.yarn.appMasterEnv." + setting);
      all.add("spark.executorEnv." + setting);
    }
    all.addAll(arguments);
    spark.with("HADOOP_CONF_DIR", site.toString()).start("spark-submit", all).awaitExit(0);
    return driverOutput();
  }

  @Override
  public void close() {
    cluster.close();
  }

  /** The driver has the first container. */
  private Output driverOutput() throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      Path out =
          files
              .filter(file -> file.toString().endsWith("_000001/stdout"))
              .findFirst()
              .orElseThrow();
      return new Output(Files.readAllLines(out), Files.readAllLines(out.resolveSibling("stderr")));
    }
  }

  private static Configuration configuration(int port) throws IOException {
    Configuration conf = new Configuration(false);
    conf.setBoolean("yarn.minicluster.fixed.ports", true);
    conf.set("yarn.resourcemanager.address", "127.0.0.1:" + port);
    for (String service : List.of("scheduler", "resource-tracker", "admin", "webapp")) {
      conf.set("yarn.resourcemanager." + service + ".address", "127.0.0.1:" + Program.freePort());
    }
    conf.set("yarn.resourcemanager.bind-host", "127.0.0.1");
    conf.set("yarn.nodemanager.bind-host", "127.0.0.1");
    conf.set(
        "yarn.resourcemanager.scheduler.class",
        "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler");
    conf.setInt("yarn.minicluster.yarn.nodemanager.resource.memory-mb", 8192);
    // Or a disk that is nine tenths full takes the node out of service.
    conf.setBoolean("yarn.nodemanager.disk-health-checker.enable", false);
    return conf;
  }

  static final class Daemon {
    private Daemon() {}

    /** By reflection, because its jar would clash with the tests' own Hadoop. */
    public static void main(String[] arguments) throws Exception {
      // Or the threads of a cluster that has half started would keep the JVM alive.
      Thread.currentThread()
          .setUncaughtExceptionHandler(
              (thread, thrown) -> {
                thrown.printStackTrace();
                System.exit(1);
              });
      Service cluster =
          Class.forName("org.apache.hadoop.yarn.server.MiniYARNCluster")
              .asSubclass(Service.class)
              .getConstructor(String.class, int.class, int.class, int.class)
              .newInstance("mini", 1, 1, 1);
      cluster.init(new YarnConfiguration());
      cluster.start();
      cluster.waitForServiceToStop(0);
    }
  }
}
