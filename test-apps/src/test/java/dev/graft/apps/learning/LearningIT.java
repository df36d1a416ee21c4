package dev.graft.apps.learning;

import static dev.graft.apps.harness.Plans.analysis;
import static dev.graft.apps.harness.Sessions.MODE;
import static dev.graft.apps.harness.Sessions.set;
import static java.util.Collections.nCopies;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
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
    // With a draw, a trial of the other engine is due after two runs.
    set(spark, "spark.comet.cbo.uncertainty", 1e9);
    forget(QUERY);
  }

  @Test
  void theEstimateDecidesFirstThenTrialsThenTheHistory() throws IOException {
    List<Dataset<Row>> runs = runUntilTrialsWin();
    assertThat(runs.stream().map(run -> analysis(run, "Basis")))
        .containsExactly("estimate", "estimate", "trial", "history", "trial", "history");
    boolean usual = Plans.usesComet(runs.get(0));
    assertThat(runs.stream().map(Plans::usesComet))
        .containsExactly(usual, usual, !usual, usual, !usual, !usual);
    assertThat(analysis(runs.get(5), "Evidence")).contains("took 2.00 times as long");
    assertThat(Files.readString(history.files().get(0)))
        .contains("default.sales")
        .doesNotContain("secret", "SELECT");
  }

  @Test
  void explainingUsesUpNoTrial() throws IOException {
    run(2);
    for (int times = 0; times < 3; times++) {
      assertThat(Plans.explain(spark, query)).contains("Basis: trial");
    }
    assertThat(saved()).hasSize(2);
  }

  @Test
  void aTrialIsOnRecordBeforeItsFirstTask() throws IOException {
    run(2);
    AtomicReference<List<String>> seen = new AtomicReference<>();
    inTask = () -> seen.compareAndSet(null, history.runs());
    Dataset<Row> explainedFirst = spark.sql(query);
    Plans.explain(explainedFirst);
    explainedFirst.collect();
    assertThat(seen.get()).endsWith("trial started");
    assertThat(saved()).endsWith("trial finished");
  }

  @Test
  void aSecondActionOnTheSamePlanIsNoRunAndNorIsAnIterator() throws IOException {
    run(1).get(0).collect();
    spark.sql(query).toLocalIterator().next();
    assertThat(saved()).containsOnlyOnce("estimate finished");
  }

  @Test
  void aPlanThatRunsUnheardOfIsNoTrial() {
    run(2);
    Dataset<Row> asRdd = spark.sql(query);
    assertThat(asRdd.queryExecution().toRdd().count()).isOne();

    assertThat(Plans.usesComet(asRdd)).isTrue();
    assertThat(analysis(spark.sql(query), "Basis")).isEqualTo("trial");
  }

  @Test
  void noTrialSplitsTheHalvesOfARandomSplit(@TempDir Path json) {
    spark
        .range(0, 50_000, 1, 2)
        .selectExpr("id", "md5(cast(id AS string)) t")
        .write()
        .mode("overwrite")
        .json(json.toString());
    for (int round = 0; round < 3; round++) {
      Dataset<Row>[] halves =
          spark.read().json(json.toString()).distinct().randomSplit(new double[] {0.7, 0.3}, 7);
      List<Row> both = Stream.of(halves).flatMap(half -> half.collectAsList().stream()).toList();
      assertThat(both).hasSize(50_000);
      assertThat(Set.copyOf(both)).hasSize(50_000);
    }
  }

  @Test
  void sixteenThreadsStartOneTrial() throws Exception {
    run(2);
    saved();
    List<Dataset<Row>> planned = Stream.generate(() -> spark.sql(query)).limit(16).toList();
    assertThat(planned).allMatch(each -> analysis(each, "Basis").equals("trial"));

    ExecutorService threads = Executors.newFixedThreadPool(16);
    for (Future<Object> run :
        threads.invokeAll(planned.stream().<Callable<Object>>map(each -> each::collect).toList())) {
      run.get();
    }
    threads.shutdown();

    assertThat(planned).filteredOn(each -> analysis(each, "Basis").equals("trial")).hasSize(1);
    assertThat(saved()).containsOnlyOnce("trial finished");
  }

  @Test
  void aTrialThatFailsIsNotMadeAgain() throws IOException {
    run(2);
    inTask = () -> Long.parseLong("Job 1 cancelled");
    assertThatThrownBy(() -> run(1)).hasRootCauseInstanceOf(NumberFormatException.class);
    inTask = () -> 0;
    assertThat(analysis(run(4).get(3), "Evidence")).contains("failed");
    assertThat(saved()).filteredOn(run -> run.startsWith("trial")).containsExactly("trial failed");
  }

  @Test
  void aTrialThatFailsIsRetriedOnTheUsualCandidate() throws IOException {
    boolean usual = Plans.usesComet(run(2).get(1));
    set(spark, "spark.graft.retry.enabled", true);
    inTask =
        () ->
            Plans.usesComet(
                        SQLExecution.getQueryExecution(
                                Long.parseLong(
                                    TaskContext.get()
                                        .getLocalProperty(SQLExecution.EXECUTION_ID_KEY())))
                            .executedPlan())
                    == usual
                ? 0
                : Long.parseLong("no number");
    assertThat(Plans.usesComet(run(1).get(0))).isEqualTo(usual);
    assertThat(saved()).endsWith("trial failed", "retry finished");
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
        .containsExactly("estimate finished", "estimate finished", "trial cancelled");
    assertThat(analysis(spark.sql(query), "Evidence")).matches("2 runs of \\w+");
  }

  @Test
  void aFallbackThatNeverReportsBackIsSetAside() throws IOException {
    set(spark, Sessions.THRESHOLD, Sessions.UNREACHABLE);
    AtomicReference<List<String>> seen = new AtomicReference<>();
    inTask = () -> seen.get() == null && seen.compareAndSet(null, savedOnAnotherThread());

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
  void observeRecordsWithoutExploring() throws IOException {
    set(spark, MODE, "observe");
    assertThat(run(5)).allMatch(Plans::usesComet);
    assertThat(saved()).isEqualTo(nCopies(5, "observe finished"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark", "comet"})
  void aPinBeatsTheHistory(String engine) throws IOException {
    runUntilTrialsWin();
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
  void aBuiltInCandidateHoldsForItsQueryAlone(String name, String operator, String text)
      throws IOException {
    set(spark, "spark.sql.autoBroadcastJoinThreshold", -1);
    forget(text);
    set(spark, Sessions.THRESHOLD, 0);
    Object before = spark.conf().getAll();
    List<Dataset<Row>> runs = run(4);
    assertThat(analysis(runs.get(2), "Decision")).isEqualTo("Comet with " + name);
    assertThat(runs.stream().map(run -> Plans.names(run).contains(operator)))
        .containsExactly(false, false, true, false);
    assertThat(runs.get(2).collectAsList()).isEqualTo(runs.get(0).collectAsList());
    assertThat((Object) spark.conf().getAll()).isEqualTo(before);
  }

  @Test
  @EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
  void aHashJoinKeepsTheOrderThatAMergeJoinGaveForFree() throws IOException {
    set(spark, "spark.sql.autoBroadcastJoinThreshold", -1);
    set(spark, Sessions.THRESHOLD, 0);
    forget("SELECT a.item FROM " + SIZED_JOIN + " SORT BY a.item");

    List<Dataset<Row>> runs = run(3);

    assertThat(Plans.names(runs.get(2))).contains("CometHashJoinExec");
    assertThat(runs.get(2).collectAsList()).isEqualTo(runs.get(0).collectAsList());
  }

  @Test
  @EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
  void aPartitionedWriteAboveAHashJoinGetsItsRowsInOrder() throws IOException {
    set(spark, "spark.sql.autoBroadcastJoinThreshold", -1);
    set(spark, Sessions.THRESHOLD, 0);
    spark.sql("CREATE TABLE by_item (id long, item long) USING parquet PARTITIONED BY (item)");
    String insert = "INSERT OVERWRITE by_item SELECT a.id, a.item FROM " + SIZED_JOIN;
    warmUp(() -> spark.sql(insert));
    new HistoryFiles(ROOT, analysis(Plans.explain(spark, insert), "Fingerprint")).forget();
    spark.sql(insert);
    spark.sql(insert);
    long rows = spark.table("by_item").count();
    assertThat(Plans.explain(spark, insert)).contains("Decision: Comet with hash-join");

    spark.sql(insert);

    assertThat(spark.table("by_item").count()).isPositive().isEqualTo(rows);
  }

  private List<Dataset<Row>> runUntilTrialsWin() throws IOException {
    List<Dataset<Row>> runs = new ArrayList<>();
    while (runs.size() < 6) {
      runs.addAll(run(1));
      saved();
      history.makeTrialsWin();
    }
    return runs;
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

  /** A task may plan no query. */
  private List<String> savedOnAnotherThread() throws Exception {
    FutureTask<List<String>> saved = new FutureTask<>(this::saved);
    new Thread(saved).start();
    return saved.get();
  }

  /** A look-up waits for what its query is saving. */
  private List<String> saved() throws IOException {
    Plans.explain(spark.sql(query));
    return history.runs();
  }
}
