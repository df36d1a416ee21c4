package dev.graft.apps.demo;

import dev.graft.apps.data.Queries;
import dev.graft.apps.data.Tables;
import dev.graft.apps.session.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ExplainMode;

/** Runs a small ETL job on stock Comet and with Graft's tuning, and shows what Graft chose. */
public final class Demo {
  private static final List<String> STEPS =
      List.of("etl-round-robin", "etl-orc-join", "etl-deep-join", "etl-wide-lookup");
  private static final String TUNING = "spark.graft.tuning.enabled";
  private static final int RUNS = 3;

  private Demo() {}

  public static void main(String[] arguments) throws IOException {
    SparkSession spark = LocalSpark.withComet(Path.of("demo").toAbsolutePath()).getOrCreate();
    System.out.printf(
        "Spark %s, Comet %s, with graft.jar attached%n",
        spark.version(), System.getProperty("comet.version"));
    System.out.println("Generating the tables, unless they are there (about three minutes)");
    Path data = Path.of(System.getProperty("graft.data"));
    Tables.register(spark, data, 1);
    Tables.registerEtl(spark, data, 1);

    long[] job = new long[2];
    for (String step : STEPS) {
      String query = Queries.text(step);
      System.out.printf("%n--- %s ---%n", step);
      spark.conf().set(TUNING, true);
      spark
          .sql(query)
          .queryExecution()
          .explainString(ExplainMode.fromString("simple"))
          .lines()
          .filter(line -> line.matches("(Decision|Reason|Switch|Veto): .*"))
          .forEach(System.out::println);
      long[] times = medianMillis(spark, query);
      System.out.printf("Measured: stock Comet %,d ms, with Graft %,d ms%n", times[0], times[1]);
      Arrays.setAll(job, setup -> job[setup] + times[setup]);
    }
    System.out.printf(
        "%nThe job takes %,d ms on stock Comet, and %,d ms with Graft (medians of %d warm runs)%n",
        job[0], job[1], RUNS);
    spark.stop();
  }

  /** Without tuning and with it. They take turns, so that a change in load falls on both. */
  private static long[] medianMillis(SparkSession spark, String query) {
    long[][] times = new long[2][RUNS];
    for (int run = -1; run < RUNS; run++) {
      for (int setup = 0; setup < 2; setup++) {
        spark.conf().set(TUNING, setup == 1);
        long start = System.nanoTime();
        spark.sql(query).write().format("noop").mode("overwrite").save();
        times[setup][Math.max(0, run)] = (System.nanoTime() - start) / 1_000_000;
      }
    }
    return Arrays.stream(times)
        .mapToLong(runs -> Arrays.stream(runs).sorted().toArray()[RUNS / 2])
        .toArray();
  }
}
