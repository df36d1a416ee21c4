package dev.graft.engine.history;

import dev.graft.config.Setting;
import dev.graft.config.ValueFormat;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The settings of learning. */
public final class HistoryKeys {
  public static final Setting<String> DIRECTORY =
      Setting.of(
              "spark.graft.history.dir",
              ValueFormat.path("a Hadoop path"),
              "Where run times are kept; setting it turns learning on")
          .atStartUp();

  public static final Setting<Duration> DEADLINE =
      Setting.of(
              "spark.graft.history.deadline",
              ValueFormat.duration(),
              "How long a query waits for that directory to answer")
          .withDefault(Duration.ofSeconds(2))
          .atStartUp();

  public static final Setting<Double> BUDGET_RUNS =
      Setting.of(
              "spark.graft.history.budget.runs",
              ValueFormat.notNegative(),
              "The time that a new query may spend in trials, counted in its usual runs")
          .withDefault(3.0);

  public static final Setting<Double> BUDGET_SHARE =
      Setting.of(
              "spark.graft.history.budget.share",
              ValueFormat.notNegative(),
              "The share of a usual run that each run adds to that budget")
          .withDefault(0.05);

  public static final Setting<String> QUERY_NAME =
      Setting.of(
          "spark.graft.query.name",
          ValueFormat.text("any text"),
          "Names the session's next queries, and stands in for the paths in their fingerprints");

  public static final List<Setting<?>> ALL =
      Collections.unmodifiableList(
          Arrays.asList(DIRECTORY, DEADLINE, BUDGET_RUNS, BUDGET_SHARE, QUERY_NAME));

  private HistoryKeys() {}
}
