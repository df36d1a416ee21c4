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

/** Shows the default model's choice for two queries, and times both engines to check it. */
public final class Demo {
  private static final List<String> QUERIES = List.of("q1", "big-broadcast-many-tasks");
  private static final String MODE = "spark.graft.comet.mode";
  private static final int RUNS = 3;

  private Demo() {}

  public static void main(String[] arguments) throws IOException {
    SparkSession spark = LocalSpark.withComet(Path.of("demo").toAbsolutePath()).getOrCreate();
    System.out.printf(
        "Spark %s, Comet %s, with graft.jar attached%n",
        spark.version(), System.getProperty("comet.version"));
    System.out.println("Generating TPC-H at scale factor 1, unless it is there (about a minute)");
    Tables.register(spark, Path.of(System.getProperty("graft.data")), 1);
    spark.conf().set("spark.comet.cbo.enabled", true);
    for (String name : QUERIES) {
      System.out.printf("%n--- %s ---%n", name);
      show(spark, Queries.text(name));
    }
    spark.stop();
  }

  private static void show(SparkSession spark, String query) {
    spark.conf().set(MODE, "choose");
    String plan = spark.sql(query).queryExecution().explainString(ExplainMode.fromString("simple"));
    System.out.print(plan.substring(plan.indexOf("== Graft Analysis ==")));

    // The engines take turns, so that a change in the machine's load falls on both.
    long[] onSpark = new long[RUNS];
    long[] onComet = new long[RUNS];
    milliseconds(spark, query, "spark");
    milliseconds(spark, query, "comet");
    for (int run = 0; run < RUNS; run++) {
      onSpark[run] = milliseconds(spark, query, "spark");
      onComet[run] = milliseconds(spark, query, "comet");
    }
    System.out.printf(
        "Measured: Spark %,d ms, Comet %,d ms (median of %d warm runs on two cores)%n",
        median(onSpark), median(onComet), RUNS);
  }

  private static long milliseconds(SparkSession spark, String query, String engine) {
    spark.conf().set(MODE, engine);
    long start = System.nanoTime();
    spark.sql(query).write().format("noop").mode("overwrite").save();
    return (System.nanoTime() - start) / 1_000_000;
  }

  private static long median(long[] times) {
    return Arrays.stream(times).sorted().toArray()[times.length / 2];
  }
}
