package dev.graft.agent.spark.calibration;

import static java.util.Collections.singletonMap;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.agent.spark.size.PlanDescriber;
import dev.graft.agent.spark.tuning.CometSwitches;
import dev.graft.agent.support.Accelerator;
import dev.graft.api.Cost;
import dev.graft.config.BundledSettings;
import dev.graft.config.RawSetting;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.cost.CalibrationSample;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;

/** Times the probes on both engines, in the Spark that {@code spark-submit} has set up. */
public final class Calibration implements AutoCloseable {
  private static final String COMET_ENABLED = "spark.comet.enabled";
  private static final Map<String, String> ON_SPARK = singletonMap(COMET_ENABLED, "false");
  private static final Map<String, String> ON_COMET = singletonMap(COMET_ENABLED, "true");
  private static final int RUNS = 3;
  private static final Pattern AMOUNT = Pattern.compile("\\{(\\d+)}");

  /** The tables that are named after their format. The others are Parquet. */
  private static final List<String> OTHER_FORMATS = Arrays.asList("csv", "json", "orc");

  private final SparkSession spark;
  private final PrintWriter progress;
  private final SwitchSamples switches = new SwitchSamples();

  public Calibration(PrintWriter progress) {
    this.progress = progress;
    SparkConf conf =
        new SparkConf()
            .setAppName("graft calibrate")
            .set("spark.graft.enabled", "false")
            // So that the probes' tables never reach the user's metastore.
            .set("spark.sql.catalogImplementation", "in-memory")
            .remove("spark.sql.defaultCatalog")
            .remove("spark.sql.catalog.spark_catalog")
            // So that the default parallelism is the number of cores.
            .remove("spark.default.parallelism")
            .setIfMissing("spark.scheduler.minRegisteredResourcesRatio", "1");
    SparkContext.getOrCreate(conf).setLogLevel("ERROR");
    spark = SparkSession.builder().getOrCreate();
  }

  public String sparkVersion() {
    return spark.version();
  }

  public String cometVersion() {
    return Accelerator.COMET.version(Thread.currentThread().getContextClassLoader());
  }

  /**
   * Generates tables under the directory, or the warehouse, and removes them again.
   *
   * @param size a factor on the amount of data for each core
   * @param budget the time after which probes are repeated less
   */
  public List<CalibrationSample> run(Optional<String> directory, double size, Duration budget)
      throws IOException {
    long start = System.nanoTime();
    try (ScratchDirectory scratch = new ScratchDirectory(spark, directory, progress)) {
      spark.udf().register("plus_one", new PlusOne(), DataTypes.LongType);
      requireComet(scratch);
      int cores = spark.sparkContext().defaultParallelism();
      double scale = size * cores / 2;
      progress.println("Calibrating Comet " + cometVersion() + " on " + cores + " cores");
      spark.conf().set(COMET_ENABLED, false);
      queries("tables.conf", scale)
          .forEach(
              (name, query) -> {
                progress.println("Generating the table " + name);
                scratch.createTable(name, OTHER_FORMATS.contains(name) ? name : "parquet", query);
              });

      // The other probes decide more, so they keep most of the time.
      queries("switches.conf", scale)
          .forEach(
              (probe, query) ->
                  timeSwitch(
                      probe, query, System.nanoTime() - start > budget.toNanos() / 4 ? 1 : RUNS));
      Map<String, String> probes = queries("probes.conf", scale);
      List<CalibrationSample> samples = new ArrayList<>();
      long first = System.nanoTime();
      long available = budget.toNanos() - (first - start);
      for (Map.Entry<String, String> probe : probes.entrySet()) {
        // A tenth of slack, because probes differ in length.
        double share = Math.min(1, 0.1 + (double) samples.size() / probes.size());
        Cost wall =
            time(
                probe.getValue(),
                ON_SPARK,
                ON_COMET,
                System.nanoTime() - first > share * available ? 1 : RUNS);
        samples.add(
            CalibrationSample.of(
                probe.getKey(),
                describe(probe.getValue()).root,
                Cost.of(wall.spark() * cores, wall.comet() * cores)));
        progress.printf(
            "[%2d/%d] %3d s  %-18s Spark %,6.0f ms, Comet %,6.0f ms%n",
            samples.size(),
            probes.size(),
            NANOSECONDS.toSeconds(System.nanoTime() - start),
            probe.getKey(),
            wall.spark() / 1e6,
            wall.comet() / 1e6);
      }
      return samples;
    }
  }

  /** What {@link #run} has measured of the switches. */
  public SwitchSamples switches() {
    return switches;
  }

  @Override
  public void close() {
    spark.stop();
  }

  /** The SQL of a file, by name and in order, with each amount in braces scaled. */
  @SuppressWarnings("JdkObsolete") // Java 8's Matcher takes no StringBuilder.
  private static Map<String, String> queries(String file, double scale) {
    Map<String, String> queries = new LinkedHashMap<>();
    for (RawSetting entry : BundledSettings.entries(CalibrationSample.class, file)) {
      StringBuffer sql = new StringBuffer();
      Matcher amount = AMOUNT.matcher(entry.value());
      while (amount.find()) {
        long scaled = Math.max(1, Math.round(Long.parseLong(amount.group(1)) * scale));
        amount.appendReplacement(sql, Long.toString(scaled));
      }
      queries.put(entry.key(), amount.appendTail(sql).toString());
    }
    return queries;
  }

  private void requireComet(ScratchDirectory scratch) throws IOException {
    scratch.createTable("one_row", "parquet", "SELECT 1 k");
    if (!Operators.hasComet(describe("SELECT max(k) FROM one_row").root)) {
      throw new IOException(
          "Comet converts no query here: submit with the Comet settings of your jobs");
    }
  }

  /**
   * Planned without statistics, as the timed runs are, but sized with them, for true row counts.
   */
  private DescribedPlan describe(String query) {
    spark.conf().set(COMET_ENABLED, true);
    QueryExecution planned = spark.sql(query).queryExecution();
    SparkPlan plan = planned.executedPlan();
    spark.conf().set("spark.sql.cbo.enabled", true);
    try {
      planned.sparkPlan().logicalLink().get().invalidateStatsCache();
      return PlanDescriber.describe(plan, 0);
    } finally {
      spark.conf().set("spark.sql.cbo.enabled", false);
    }
  }

  /**
   * A switch that this Comet lacks, or whose keys the user has set, keeps its built-in coefficient.
   */
  private void timeSwitch(String probe, String query, int runs) {
    String name = probe.substring(0, probe.indexOf('.'));
    CometSwitches applying =
        new CometSwitches(
            describe(query), cometVersion(), false, spark.sparkContext().conf()::contains);
    applying
        .settingsOf(name)
        .ifPresent(
            settings -> {
              Cost wall = time(query, ON_COMET, settings, runs);
              switches.add(name, applying, wall.comet() / wall.spark());
              progress.printf(
                  "%-18s takes %.2f of stock Comet's time%n", probe, wall.comet() / wall.spark());
            });
  }

  /** The two take turns, so that a change in the cluster's load falls on both. */
  private Cost time(String query, Map<String, String> first, Map<String, String> second, int runs) {
    long[] firstTimes = new long[runs];
    long[] secondTimes = new long[runs];
    // The first run of each compiles code.
    nanoseconds(query, first);
    nanoseconds(query, second);
    for (int run = 0; run < runs; run++) {
      firstTimes[run] = nanoseconds(query, first);
      secondTimes[run] = nanoseconds(query, second);
    }
    Arrays.sort(firstTimes);
    Arrays.sort(secondTimes);
    return Cost.of((double) firstTimes[runs / 2], (double) secondTimes[runs / 2]);
  }

  private long nanoseconds(String query, Map<String, String> settings) {
    settings.forEach((key, value) -> spark.conf().set(key, value));
    long start = System.nanoTime();
    spark.sql(query).write().format("noop").mode("overwrite").save();
    long nanoseconds = System.nanoTime() - start;
    settings.keySet().forEach(key -> spark.conf().unset(key));
    spark.conf().set(COMET_ENABLED, true);
    return nanoseconds;
  }

  private static final class PlusOne implements UDF1<Long, Long> {
    private static final long serialVersionUID = 1;

    @Override
    public Long call(Long value) {
      return value + 1;
    }
  }
}
