package dev.graft.apps.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Measures one query under every setup. */
final class QueryTimer {
  private static final int RERUN_ROUNDS = 2;
  private static final Pattern ESTIMATE = Pattern.compile("Estimated speed-up: ([\\d.]+)");

  private final SparkSession spark;
  private final String text;
  private final int firstTurn;

  /** Takes a number that differs by one from query to query. */
  QueryTimer(SparkSession spark, String text, int firstTurn) {
    this.firstTurn = firstTurn;
    this.spark = spark;
    this.text = text;
  }

  static double millis(SparkSession spark, String text) {
    long start = System.nanoTime();
    spark.sql(text).write().format("noop").mode("overwrite").save();
    return (System.nanoTime() - start) / 1e6;
  }

  Measurement measure(String name, int rounds) {
    String explained = explain(SessionSetup.GRAFT);
    Matcher analysis = ESTIMATE.matcher(explained);
    if (!analysis.find()) {
      throw new IllegalStateException("Graft made no estimate for " + name);
    }
    Set<SessionSetup> setups =
        EnumSet.of(SessionSetup.SPARK, SessionSetup.COMET, SessionSetup.GRAFT);
    if (revertActs()) {
      setups.add(SessionSetup.REVERT);
    }
    // This also warms each setup up.
    Map<SessionSetup, String> rows = new EnumMap<>(SessionSetup.class);
    setups.forEach(setup -> rows.put(setup, digest(setup)));

    double estimate = Double.parseDouble(analysis.group(1));
    boolean sentBack =
        explained.contains("\nDecision: Spark")
            && !explained.contains("Reason: Comet converts no operator");
    Map<SessionSetup, List<Double>> times = time(setups, rounds);
    Measurement first = new Measurement(name, estimate, sentBack, rows, times, Map.of());
    return first.deservesRerun()
        ? new Measurement(name, estimate, sentBack, rows, times, time(setups, RERUN_ROUNDS))
        : first;
  }

  /**
   * Every other round runs backwards, and who goes first turns on the query, so that a JVM that is
   * still warming up favours nobody.
   */
  Map<SessionSetup, List<Double>> time(Set<SessionSetup> setups, int rounds) {
    Map<SessionSetup, List<Double>> times = new EnumMap<>(SessionSetup.class);
    List<SessionSetup> order = new ArrayList<>(setups);
    Collections.rotate(order, firstTurn);
    for (int round = 0; round < rounds; round++) {
      for (SessionSetup setup : order) {
        setup.applyTo(spark);
        times.computeIfAbsent(setup, unused -> new ArrayList<>()).add(millis(spark, text));
      }
      Collections.reverse(order);
    }
    return times;
  }

  /** Without AQE, because with it the rule acts only as stages start. */
  private boolean revertActs() {
    spark.conf().set("spark.sql.adaptive.enabled", false);
    try {
      return explain(SessionSetup.REVERT).split("Comet", -1).length
          != explain(SessionSetup.COMET).split("Comet", -1).length;
    } finally {
      spark.conf().unset("spark.sql.adaptive.enabled");
    }
  }

  String explain(SessionSetup setup) {
    setup.applyTo(spark);
    return spark.sql(text).queryExecution().explainString(ExplainMode.fromString("simple"));
  }

  /** Blind to the order of rows, and to the last digits of a double. */
  String digest(SessionSetup setup) {
    setup.applyTo(spark);
    Dataset<Row> query = spark.sql(text);
    StructType own = query.schema();
    String[] names =
        IntStream.range(0, own.length()).mapToObj(index -> "c" + index).toArray(String[]::new);
    Dataset<Row> rounded =
        query
            .toDF(names)
            .selectExpr(
                IntStream.range(0, names.length)
                    .mapToObj(
                        index ->
                            own.apply(index).dataType().equals(DataTypes.DoubleType)
                                ? "float(" + names[index] + ")"
                                : names[index])
                    .toArray(String[]::new));
    StructType schema = rounded.schema();
    QueryExecution execution = rounded.queryExecution();
    // Not through toRdd, which Graft would veto, and inside an execution, as an action is.
    List<long[]> parts =
        SQLExecution.withNewExecutionId(
            execution,
            Option.empty(),
            () ->
                execution
                    .executedPlan()
                    .execute()
                    .toJavaRDD()
                    .mapPartitions(
                        rows -> {
                          UnsafeProjection binary = UnsafeProjection.create(schema);
                          long[] countAndSum = new long[2];
                          rows.forEachRemaining(
                              row -> {
                                countAndSum[0]++;
                                countAndSum[1] += binary.apply(row).hashCode();
                              });
                          return List.of(countAndSum).iterator();
                        })
                    .collect());
    return parts.stream().mapToLong(part -> part[0]).sum()
        + " rows, hash "
        + parts.stream().mapToLong(part -> part[1]).sum();
  }
}
