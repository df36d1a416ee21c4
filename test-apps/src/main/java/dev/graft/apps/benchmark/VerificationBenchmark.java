package dev.graft.apps.benchmark;

import dev.graft.apps.data.Queries;
import dev.graft.apps.session.LocalSpark;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.QueryExecution;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Verifies each query, counts the verdicts, and times what that costs in the first run and in later
 * ones.
 */
@Command(name = "benchmark", mixinStandardHelpOptions = true, showDefaultValues = true)
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class VerificationBenchmark implements Callable<Integer> {
  private static final String VERIFY = "spark.graft.verify.enabled";

  @Option(names = "--scale", defaultValue = "1", description = "The scale factor.")
  private double scale;

  @Option(
      names = "--timed",
      defaultValue = "q\\d+",
      description = "The queries that are also timed.")
  private String timed;

  @Parameters(
      paramLabel = "QUERY",
      defaultValue = ".*",
      description = "Regular expressions over names, or .sql files over TPC-H.")
  private List<String> wanted;

  private double allowed;
  private double verifying;
  private double onComet;
  private double later;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new VerificationBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    List<String> names = Workload.matching(wanted);
    Map<String, Integer> verdicts = new TreeMap<>();
    try (SparkSession root =
        LocalSpark.withComet(Path.of("benchmark").toAbsolutePath())
            .config("spark.comet.cbo.speedupThreshold", 0)
            .getOrCreate()) {
      Workload workload = new Workload(root, names, scale);
      showMemory(root);
      for (String name : names) {
        SparkSession spark = workload.sessionOf(name);
        // It also warms both engines up.
        String verdict = verdictOn(spark, Workload.text(name));
        verdicts.merge(Queries.suiteOf(name) + ": " + verdict.split("[ ,]", 2)[0], 1, Integer::sum);
        System.out.printf("%-26s %s%n", Workload.shortName(name), verdict);
        if (name.matches(timed)) {
          time(spark, Workload.text(name), names.indexOf(name) % 2 == 0);
        }
      }
    }
    System.out.println(verdicts);
    if (allowed > 0) {
      System.out.printf(
          Locale.ROOT,
          "A verifying run takes %.2f of one run on Spark and two on Comet. A later run takes %.2f of one on Comet%n",
          verifying / allowed,
          later / onComet);
    }
    return 0;
  }

  private static String verdictOn(SparkSession spark, String text) {
    SessionSetup.COMET.applyTo(spark);
    spark.conf().set(VERIFY, true);
    QueryExecution query = spark.sql(text).queryExecution();
    query.toRdd();
    spark.conf().unset(VERIFY);
    return query
        .explainString(ExplainMode.fromString("simple"))
        .lines()
        .filter(line -> line.startsWith("Verification: ") || line.contains("rows differ"))
        .map(line -> line.replace("Verification: ", "").replace("Reason: ", "differs: "))
        .findFirst()
        .orElse("none, because Comet converts nothing");
  }

  /** A write has a fingerprint of its own, so it is verified afresh. */
  private void time(SparkSession spark, String text, boolean stockFirst) {
    SessionSetup.SPARK.applyTo(spark);
    double onSpark = QueryTimer.millis(spark, text);
    SessionSetup.COMET.applyTo(spark);
    double stock = stockFirst ? QueryTimer.millis(spark, text) : 0;
    spark.conf().set(VERIFY, true);
    verifying += QueryTimer.millis(spark, text);
    later += QueryTimer.millis(spark, text);
    spark.conf().unset(VERIFY);
    stock += stockFirst ? 0 : QueryTimer.millis(spark, text);
    onComet += stock;
    allowed += onSpark + 2 * stock;
  }

  /** Tasks share the heap in local mode, so this takes what survives the young collections. */
  private static void showMemory(SparkSession spark) {
    List<MemoryPoolMXBean> old =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();
    for (long rows : new long[] {200_000, 2_000_000, 20_000_000}) {
      System.gc();
      old.forEach(MemoryPoolMXBean::resetPeakUsage);
      String verdict =
          verdictOn(
              spark,
              "SELECT /*+ REPARTITION(2, id) */ id, string(id) text FROM range(" + rows + ")");
      System.out.printf(
          Locale.ROOT,
          "%,d rows: %s, with at most %.0f MB of old heap%n",
          rows,
          verdict,
          old.stream().mapToLong(pool -> pool.getPeakUsage().getUsed()).sum() / 1e6);
    }
  }
}
