package dev.graft.apps.benchmark;

import dev.graft.apps.data.Queries;
import dev.graft.apps.data.Tables;
import dev.graft.apps.session.LocalSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** Times whole JVMs from outside: one that does nothing, and a Comet job of one query. */
public final class StartUpBenchmark {
  private static final int IDLE_ROUNDS = 21;
  private static final int JOB_ROUNDS = 15;

  private record Setup(String name, List<String> options) {}

  private StartUpBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    String agent = "-javaagent:" + System.getProperty("graft.jar");
    Setup none = new Setup("No agent", List.of());
    Setup graft = new Setup("Graft", List.of(agent, "-Dspark.comet.cbo.enabled=true"));
    Setup openTelemetry =
        new Setup(
            "OpenTelemetry",
            List.of(
                "-javaagent:jars/opentelemetry-javaagent.jar",
                "-Dotel.javaagent.logging=none",
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none"));
    try (SparkSession spark =
        LocalSpark.plain(Path.of("benchmark").toAbsolutePath()).getOrCreate()) {
      Tables.register(spark, Path.of(System.getProperty("graft.data")), 1);
    }
    compare(Idle.class, IDLE_ROUNDS, List.of(none, graft, openTelemetry));
    compare(OneQuery.class, JOB_ROUNDS, List.of(none, graft));
  }

  /** Each setup is compared with the first in the same round, and they take turns to go first. */
  private static void compare(Class<?> main, int rounds, List<Setup> setups)
      throws IOException, InterruptedException {
    double[][] times = new double[setups.size()][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int turn = 0; turn < setups.size(); turn++) {
        int setup = (turn + round) % setups.size();
        times[setup][round] = millis(main, setups.get(setup));
      }
      System.out.printf("[%2d/%d] %s%n", round + 1, rounds, main.getSimpleName());
    }
    double stock = Measurement.median(Arrays.stream(times[0]).boxed().toList());
    System.out.printf(Locale.ROOT, "%-14s %.0f ms%n", setups.get(0).name(), stock);
    for (int setup = 1; setup < setups.size(); setup++) {
      double[] own = times[setup];
      List<Double> extra =
          IntStream.range(0, rounds)
              .mapToObj(round -> own[round] - times[0][round])
              .sorted()
              .toList();
      double median = Measurement.median(extra);
      System.out.printf(
          Locale.ROOT,
          "%-14s %+.0f ms, or %.3f times; the middle half of the rounds %+.0f to %+.0f ms%n",
          setups.get(setup).name(),
          median,
          1 + median / stock,
          extra.get(rounds / 4),
          extra.get(rounds * 3 / 4));
    }
  }

  private static double millis(Class<?> main, Setup setup)
      throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(Forks.ownOptions());
    options.removeIf(option -> option.startsWith("-javaagent:"));
    options.addAll(setup.options());
    if (main == Idle.class) {
      // An agent comes last on the class path, so finding it opens every jar. Spark does so anyway.
      String classPath = System.getProperty("java.class.path");
      options.addAll(List.of("-cp", classPath.substring(0, classPath.indexOf(File.pathSeparator))));
    }
    long start = System.nanoTime();
    Forks.runWithOnly(options, main, List.of());
    return (System.nanoTime() - start) / 1e6;
  }

  static final class Idle {
    public static void main(String[] arguments) {}

    private Idle() {}
  }

  static final class OneQuery {
    public static void main(String[] arguments) throws IOException {
      try (SparkSession spark =
          LocalSpark.withComet(Path.of("benchmark").toAbsolutePath()).getOrCreate()) {
        spark
            .read()
            .parquet(Path.of(System.getProperty("graft.data"), "scale-1.0", "lineitem").toString())
            .createOrReplaceTempView("lineitem");
        spark.sql(Queries.text("q1")).collectAsList();
      }
    }

    private OneQuery() {}
  }
}
