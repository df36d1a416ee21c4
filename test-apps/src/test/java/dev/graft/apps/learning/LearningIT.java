package dev.graft.apps.learning;

import static dev.graft.apps.harness.Plans.analysis;
import static dev.graft.apps.harness.Sessions.MODE;
import static dev.graft.apps.harness.Sessions.set;
import static java.util.Collections.nCopies;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.graft.apps.harness.Answers;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.harness.TunedSessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Maven forks the JVM of this tag with a history directory. */
@Tag("learning")
class LearningIT {
  private static final Path ROOT = Path.of(System.getProperty("spark.graft.history.dir", ""));
  private static final String QUERY =
      "SELECT sum(hook(id)) FROM sales WHERE item = 5 AND string(amount) <> 'top secret'";

  private static final String SIZED_JOIN =
      "sales a JOIN sales b ON a.item = b.item AND a.day = 1 AND b.day = 2";

  /** What a task does for each row. Tasks run in this JVM. */
  private static volatile Callable<?> inTask;

  private final SparkSession spark = Sessions.stock();
  private String query;
  private HistoryFiles history;

  @BeforeEach
  void startAfresh() throws IOException {
    inTask = () -> 0;
    UDF1<Long, Long> hook =
        value -> {
          inTask.call();
          return value;
        };
    spark.udf().register("hook", hook, DataTypes.LongType);
    // A draw, which stock Comet wins.
    set(spark, "spark.comet.cbo.uncertainty", 1e9);
    forget(QUERY);
  }

  @Test
  void aHistoryAloneNeverRunsAnotherCandidateToTryIt() throws IOException {
    assertThat(run(12)).allMatch(Plans::usesComet);
    assertThat(saved()).isEqualTo(nCopies(12, "estimate finished"));
    assertThat(Files.readString(history.files().get(0)))
        .contains("default.sales")
        .doesNotContain("secret", "SELECT");
  }

  @Test
  void whatStoredTrialsHaveShownStillDecides() throws IOException {
    letSparkWin();
    Dataset<Row> next = run(1).get(0);
    assertThat(Plans.usesComet(next)).isFalse();
    assertThat(analysis(next, "Basis")).isEqualTo("history");
    assertThat(analysis(next, "Evidence")).contains("comet took 2.00 times as long");
  }

  @Test
  void aSecondActionOnTheSamePlanIsNoRunAndNorIsAnIterator() throws IOException {
    run(1).get(0).collect();
    spark.sql(query).toLocalIterator().next();
    assertThat(saved()).containsOnlyOnce("estimate finished");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFallbackThatFailsIsNotMadeAgain(boolean retries) throws IOException {
    set(set(spark, Sessions.THRESHOLD, Sessions.UNREACHABLE), "spark.graft.retry.enabled", retries);
    inTask = () -> Plans.isTaskOnComet() ? 0 : Long.parseLong("Job 1 cancelled");

    assertThat(Answers.isError(Answers.of(() -> spark.sql(query)))).isEqualTo(!retries);
    assertThat(run(12)).allMatch(Plans::usesComet);
    assertThat(saved())
        .startsWith("estimate failed", retries ? "retry finished" : "estimate finished");
  }

  @Test
  void aDriverWithAFastClockHidesNoLaterFailure() throws IOException {
    run(1);
    history.moveRunsAhead();
    inTask = () -> Plans.isTaskOnComet() ? Long.parseLong("no number") : 0;

    assertThatThrownBy(() -> run(1)).hasRootCauseInstanceOf(NumberFormatException.class);

    assertThat(run(1)).noneMatch(Plans::usesComet);
  }

  @Test
  void aCancelledRunTeachesNothing() throws IOException {
    run(2);
    inTask =
        () -> {
          spark.sparkContext().cancelAllJobs();
          long end = System.nanoTime() + MINUTES.toNanos(1);
          while (!TaskContext.get().isInterrupted() && System.nanoTime() < end) {
            Thread.sleep(1);
          }
          return 0;
        };
    for (int times = 0; times < 2; times++) {
      assertThatThrownBy(() -> run(1)).hasMessageContaining("cancelled");
    }
    assertThat(saved())
        .filteredOn(run -> !run.equals("estimate cancelled"))
        .containsExactly("estimate finished", "estimate finished");
    assertThat(analysis(spark.sql(query), "Evidence")).matches("2 runs of \\w+");
  }

  @Test
  void aFallbackThatNeverReportsBackIsSetAside() throws IOException {
    set(spark, Sessions.THRESHOLD, Sessions.UNREACHABLE);
    AtomicReference<List<String>> seen = new AtomicReference<>();
    inTask = () -> seen.get() == null && seen.compareAndSet(null, saved());

    assertThat(run(1)).noneMatch(Plans::usesComet);
    assertThat(seen.get()).containsExactly("estimate started");
    assertThat(saved()).containsExactly("estimate finished");

    history.makeRunsOverdue();
    assertThat(run(1)).allMatch(Plans::usesComet);
  }

  @Test
  void runsWithCometSwitchedOffAreNotComets() throws IOException {
    set(spark, "spark.comet.enabled", false);

    run(1);

    saved();
    assertThat(history.runs()).isEmpty();
  }

  @Test
  void observeRecords() throws IOException {
    set(spark, MODE, "observe");
    assertThat(run(5)).allMatch(Plans::usesComet);
    assertThat(saved()).isEqualTo(nCopies(5, "observe finished"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark", "comet"})
  void aPinBeatsTheHistory(String engine) throws IOException {
    letSparkWin();
    set(spark, MODE, engine);
    Dataset<Row> pinned = run(1).get(0);
    assertThat(Plans.usesComet(pinned)).isEqualTo(engine.equals("comet"));
    assertThat(analysis(pinned, "Reason")).contains("pinned", "the history would choose");
  }

  @Test
  void theOptimizersSwitchTurnsLearningOff() throws IOException {
    set(spark, Sessions.OPTIMIZER, false);
    run(1);
    spark.conf().unset(Sessions.OPTIMIZER);
    assertThat(saved()).isEmpty();
  }

  @ParameterizedTest
  @EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hash-join    | CometHashJoinExec | SELECT sum(a.id) FROM sales a JOIN sales b ON a.id = b.item
          native-range | CometRangeExec    | SELECT sum(id) FROM range(1000)
          """)
  void aSwitchNeedsTuningAndHoldsForItsQueryAlone(String name, String operator, String text)
      throws IOException {
    set(spark, "spark.sql.autoBroadcastJoinThreshold", -1);
    forget(text);
    List<Row> rows = run(1).get(0).collectAsList();
    assertThat(Plans.names(spark.sql(query))).doesNotContain(operator);
    TunedSessions.favour(spark, name);
    Object before = spark.conf().getAll();
    Dataset<Row> tuned = run(1).get(0);

    assertThat(analysis(tuned, "Decision")).isEqualTo("Comet with " + name);
    assertThat(Plans.names(tuned)).contains(operator);
    assertThat(tuned.collectAsList()).isEqualTo(rows);
    assertThat((Object) spark.conf().getAll()).isEqualTo(before);
  }

  @Test
  @EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
  void aHashJoinKeepsTheOrderThatAMergeJoinGaveForFree() throws IOException {
    set(spark, "spark.sql.autoBroadcastJoinThreshold", -1);
    set(spark, Sessions.THRESHOLD, 0);
    forget("SELECT a.item FROM " + SIZED_JOIN + " SORT BY a.item");

    List<Row> rows = run(1).get(0).collectAsList();
    TunedSessions.favour(spark, "hash-join");
    Dataset<Row> tuned = run(1).get(0);

    assertThat(Plans.names(tuned)).contains("CometHashJoinExec");
    assertThat(tuned.collectAsList()).isEqualTo(rows);
  }

  private void letSparkWin() throws IOException {
    history.plant(
        "", 1, "estimate comet 1000", "trial spark 500", "estimate comet 1000", "trial spark 500");
  }

  private List<Dataset<Row>> run(int times) {
    List<Dataset<Row>> runs = new ArrayList<>();
    while (runs.size() < times) {
      runs.add(spark.sql(query));
      runs.get(runs.size() - 1).collect();
    }
    return runs;
  }

  private void forget(String text) throws IOException {
    query = text;
    warmUp(() -> spark.sql(text).collect());
    history = new HistoryFiles(ROOT, analysis(spark.sql(text), "Fingerprint"));
    history.forget();
  }

  /** A query's first run on each engine is not compared with later ones. */
  private void warmUp(Runnable action) {
    for (String engine : List.of("comet", "spark")) {
      set(spark, MODE, engine);
      action.run();
    }
    spark.conf().unset(MODE);
  }

  private List<String> saved() throws IOException {
    return history.runs();
  }
}
