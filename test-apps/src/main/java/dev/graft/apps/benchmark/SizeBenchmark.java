package dev.graft.apps.benchmark;

import dev.graft.apps.data.LargePlan;
import dev.graft.apps.session.LocalSpark;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.SparkEnv;
import org.apache.spark.metrics.source.Source;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import scala.Option;

/**
 * Plans huge queries at a quarter of their size and in full, and shows Graft's share of the cost.
 */
public final class SizeBenchmark {
  private static final int ROUNDS = 3;

  private SizeBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark =
        LocalSpark.withComet(Path.of("benchmark").toAbsolutePath())
            .config("spark.graft.history.dir", "benchmark/size-history")
            .getOrCreate()) {
      spark.conf().set("spark.comet.cbo.speedupThreshold", 0);
      for (LargePlan plan : LargePlan.values()) {
        for (int size : List.of(plan.fullSize / 4, plan.fullSize)) {
          measure(spark, plan, size);
        }
      }
    }
  }

  private static void measure(SparkSession spark, LargePlan plan, int size) {
    List<Double> stockMillis = new ArrayList<>();
    List<Double> ownMillis = new ArrayList<>();
    long[] allocated = new long[2];
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
      boolean grafted = turn % 2 == 1;
      spark.conf().set("spark.comet.cbo.enabled", grafted);
      long deciding = decisionMicroseconds();
      long start = System.nanoTime();
      QueryExecution query = plan.query(spark, size).queryExecution();
      query.sparkPlan();
      long before = allocatedBytes();
      query.executedPlan();
      allocated[turn % 2] = allocatedBytes() - before;
      if (grafted) {
        ownMillis.add((decisionMicroseconds() - deciding) / 1e3);
      } else {
        stockMillis.add((System.nanoTime() - start) / 1e6);
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%,7d %-9s Spark and Comet plan in %,6.0f ms, and Graft decides in %,4.0f ms; preparing allocates %,.0f MB, and %.2f times that with Graft%n",
        size,
        plan.name().toLowerCase(Locale.ROOT),
        Measurement.median(stockMillis),
        Measurement.median(ownMillis),
        allocated[0] / 1e6,
        (double) allocated[1] / allocated[0]);
  }

  private static long allocatedBytes() {
    return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean())
        .getCurrentThreadAllocatedBytes();
  }

  /** Graft registers its metrics with its first decision. */
  private static long decisionMicroseconds() {
    Option<Source> graft = SparkEnv.get().metricsSystem().getSourcesByName("graft").headOption();
    return graft.isEmpty()
        ? 0
        : graft.get().metricRegistry().counter("decisionMicroseconds").getCount();
  }
}
