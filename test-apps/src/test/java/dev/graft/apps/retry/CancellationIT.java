package dev.graft.apps.retry;

import static dev.graft.apps.harness.Sessions.set;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.graft.apps.harness.Sessions;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.collection.JavaConverters;

/** A write that is cancelled while it has no running job must not commit. */
class CancellationIT {
  private static final String ROWS = "SELECT fail(id) id FROM sales WHERE item = 5";

  @TempDir Path directory;
  private final Logger logger = (Logger) LogManager.getLogger("dev.graft");
  private final OnLogLine onLogLine = new OnLogLine();
  private SparkSession spark;

  @BeforeEach
  void start() {
    spark = FailingSessions.create();
    WatchedFiles.reset();
    onLogLine.start();
    logger.addAppender(onLogLine);
  }

  @AfterEach
  void end() {
    logger.removeAppender(onLogLine);
    Cancellation.clear(spark.sparkContext());
  }

  @ParameterizedTest
  @EnumSource
  void asSparkAbortsTheFirstAttempt(Cancellation way) {
    WatchedFiles.afterCleanUp = way.prepare(spark.sparkContext())::run;
    assertNothingIsCommitted();
  }

  @ParameterizedTest
  @EnumSource
  void onceTheRetryIsDecided(Cancellation way) {
    onLogLine.when("graft retries", way.prepare(spark.sparkContext()));
    assertNothingIsCommitted();
  }

  /** Spark has then begun the second attempt, but has no job to cancel yet. */
  @ParameterizedTest
  @EnumSource(names = {"GROUP", "TAG", "ALL"})
  void justBeforeTheSecondAttemptsJob(Cancellation way) {
    Runnable cancel = way.prepare(spark.sparkContext());
    onLogLine.when("graft retries", () -> WatchedFiles.afterSetUp = cancel::run);
    assertNothingIsCommitted();
  }

  @ParameterizedTest
  @EnumSource
  void afterVerification(Cancellation way) {
    verifyInstead();
    onLogLine.when("graft has checked", way.prepare(spark.sparkContext()));
    assertNothingIsCommitted();
  }

  /** Spark plans each run of a comparison when the one before has ended. */
  @ParameterizedTest
  @EnumSource
  void betweenTheRunsOfVerification(Cancellation way) {
    verifyInstead();
    Runnable cancel = way.prepare(spark.sparkContext());
    AtomicBoolean hasRun = new AtomicBoolean();
    FailingSessions.onSpark = value -> hasRun.set(true);
    FailingSessions.onComet = FailingSessions.onSpark;
    Thread caller = Thread.currentThread();
    spark
        .experimental()
        .extraStrategies_$eq(
            JavaConverters.asScalaBuffer(
                    List.<SparkStrategy>of(
                        new OnPlanning(
                            () -> {
                              if (Thread.currentThread().equals(caller)
                                  && hasRun.getAndSet(false)) {
                                cancel.run();
                              }
                            })))
                .toList());
    assertNothingIsCommitted();
  }

  /** A session's tags reach its jobs only inside an execution. Spark 3 has none. */
  @Test
  @EnabledIfSystemProperty(named = "comet.version", matches = "1\\..*")
  void byTheTagOfTheSession() {
    WatchedFiles.afterCleanUp = () -> SparkSession.class.getMethod("interruptAll").invoke(spark);
    assertNothingIsCommitted();
  }

  /**
   * A scheduler would append the rows again. Spark plans a cache of the target anew after the
   * commit.
   */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCancellationDuringTheCommitFailsNothing(boolean isVerified) {
    String target = WatchedFiles.urlOf(directory, spark);
    Sessions.plainSpark().range(0, 1, 1, 1).write().mode("append").parquet(target);
    Dataset<Row> cached = Sessions.plainSpark().read().parquet(target).cache();
    Runnable cancel = Cancellation.GROUP.prepare(spark.sparkContext());
    if (isVerified) {
      verifyInstead();
    }
    onLogLine.when(
        isVerified ? "graft has checked" : "graft retries",
        () -> WatchedFiles.afterCleanUp = cancel::run);

    append();
    cached.unpersist();
    assertThat(Sessions.plainSpark().read().parquet(target).count()).isEqualTo(105);
  }

  @Test
  void aCancellationOfOtherJobsOrOfAnEarlierCallStopsNothing() {
    Cancellation.GROUP.prepare(spark.sparkContext()).run();
    WatchedFiles.afterCleanUp =
        () -> {
          spark.sparkContext().cancelJobGroup("another");
          spark.sparkContext().cancelJobsWithTag("another");
        };
    append();
    assertThat(Sessions.plainSpark().read().parquet(directory.toString()).count()).isEqualTo(104);
  }

  private void verifyInstead() {
    FailingSessions.onComet = value -> {};
    set(set(spark, FailingSessions.RETRY, false), "spark.graft.verify.enabled", true);
  }

  private void assertNothingIsCommitted() {
    assertThatThrownBy(this::append).isInstanceOf(Exception.class);
    assertThat(directory.toFile().list()).noneMatch(name -> name.endsWith(".parquet"));
  }

  private void append() {
    spark.sql(ROWS).write().mode("append").parquet(WatchedFiles.urlOf(directory, spark));
  }

  /** Acts on the thread that logs a line. */
  private static final class OnLogLine extends AbstractAppender {
    private volatile String start = "no line";
    private volatile Runnable action;

    OnLogLine() {
      super("cancel", null, null, false, Property.EMPTY_ARRAY);
    }

    void when(String start, Runnable action) {
      this.action = action;
      this.start = start;
    }

    @Override
    public void append(LogEvent event) {
      if (event.getMessage().getFormattedMessage().startsWith(start)) {
        action.run();
      }
    }
  }

  private static final class OnPlanning extends SparkStrategy {
    private final Runnable action;

    OnPlanning(Runnable action) {
      this.action = action;
    }

    @Override
    public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
      action.run();
      return JavaConverters.asScalaBuffer(List.<SparkPlan>of()).toList();
    }
  }
}
