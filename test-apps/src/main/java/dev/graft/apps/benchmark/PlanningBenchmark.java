package dev.graft.apps.benchmark;

import static java.util.stream.Collectors.joining;

import dev.graft.agent.spark.size.PlanDescriber;
import dev.graft.api.Operator;
import dev.graft.apps.data.Queries;
import dev.graft.apps.data.Tables;
import dev.graft.apps.session.LocalSpark;
import dev.graft.config.Settings;
import dev.graft.engine.cost.CostModel;
import dev.graft.engine.cost.Profiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;

/** Times physical planning with the optimizer off, and with each feature on. */
public final class PlanningBenchmark {
  private static final String OPTIMIZER = "spark.comet.cbo.enabled";
  private static final String THRESHOLD = "spark.comet.cbo.speedupThreshold";
  private static final int WARM_ROUNDS = 6;
  private static final int ROUNDS = 10;

  /** The optimizer off, Comet kept, a fallback, tuning, and retry with Comet kept. */
  private static final List<Map<String, String>> SETUPS =
      List.of(
          Map.of(),
          Map.of(OPTIMIZER, "true", THRESHOLD, "0"),
          Map.of(OPTIMIZER, "true", THRESHOLD, "1e100"),
          Map.of("spark.graft.tuning.enabled", "true"),
          Map.of("spark.graft.retry.enabled", "true", THRESHOLD, "0"));

  private PlanningBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    SparkSession spark = LocalSpark.withComet(Path.of("benchmark").toAbsolutePath()).getOrCreate();
    Tables.register(spark, Path.of(System.getProperty("graft.data")), 1);
    compare(spark);
    spark.conf().set("spark.comet.cbo.enabled", false);
    Settings coefficients =
        Profiles.load(System.getProperty("comet.version"), Optional.empty(), System.err::println);
    for (int branches : List.of(20, 200)) {
      grow(spark, coefficients, branches);
    }
    spark.stop();
  }

  private static void compare(SparkSession spark) {
    List<String> names = Queries.names();
    double[][][] times = new double[SETUPS.size()][names.size()][ROUNDS];
    for (int round = -WARM_ROUNDS; round < ROUNDS; round++) {
      for (int query = 0; query < names.size(); query++) {
        // The first to plan a query warms the caches for the others, so they take turns at it.
        for (int turn = 0; turn < SETUPS.size(); turn++) {
          int setup = Math.floorMod(turn + round, SETUPS.size());
          times[setup][query][Math.max(0, round)] =
              plan(spark, names.get(query), SETUPS.get(setup));
        }
      }
      System.out.print('.');
    }
    double stock = meanOfMedians(times[0]);
    System.out.printf(
        "%nOptimizer off %.2f ms a query; Comet kept %.2f times that; after a fallback %.2f; with tuning %.2f; with retry %.2f%n",
        stock,
        meanOfMedians(times[1]) / stock,
        meanOfMedians(times[2]) / stock,
        meanOfMedians(times[3]) / stock,
        meanOfMedians(times[4]) / stock);
  }

  private static double plan(SparkSession spark, String name, Map<String, String> settings) {
    settings.forEach((key, value) -> spark.conf().set(key, value));
    QueryExecution query = spark.sql(Queries.text(name)).queryExecution();
    query.assertOptimized();
    long start = System.nanoTime();
    query.executedPlan();
    double millis = (System.nanoTime() - start) / 1e6;
    settings.keySet().forEach(key -> spark.conf().unset(key));
    return millis;
  }

  private static void grow(SparkSession spark, Settings coefficients, int branches) {
    String text =
        IntStream.range(0, branches)
            .mapToObj(
                branch ->
                    "SELECT o_clerk, count(*) FROM orders WHERE o_custkey > "
                        + branch
                        + " GROUP BY 1")
            .collect(joining(" UNION ALL "));
    List<Double> times = new ArrayList<>();
    int operators = 0;
    for (int round = 0; round < ROUNDS; round++) {
      SparkPlan prepared = spark.sql(text).queryExecution().executedPlan();
      long start = System.nanoTime();
      Operator plan = PlanDescriber.describe(prepared, 0).root;
      new CostModel(coefficients).estimate(plan);
      times.add((System.nanoTime() - start) / 1e3);
      operators = plan.flatten().size();
    }
    double microseconds = Measurement.median(times);
    System.out.printf(
        "Describing and estimating %,d operators: %.1f ms, or %.0f µs each%n",
        operators, microseconds / 1000, microseconds / operators);
  }

  private static double meanOfMedians(double[][] queries) {
    return Arrays.stream(queries)
        .mapToDouble(times -> Measurement.median(Arrays.stream(times).boxed().toList()))
        .average()
        .orElseThrow();
  }
}
