package dev.graft.apps.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.graft.apps.harness.Answers;
import dev.graft.apps.harness.FaultInjector;
import dev.graft.apps.harness.FaultInjector.Call;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;

/**
 * Runs a fallback, and a user's candidate that has proved faster, with each fault in each method at
 * a boundary, or in each that matches its argument. It prints the methods that a fault has struck.
 */
public final class FaultyJob {
  private static final String QUERY =
      "SELECT item, sum(amount) FROM sales WHERE day = 1 AND item < (SELECT max(day) FROM days) GROUP BY item";

  /** As a history names it, with the hash of its settings. */
  private static final String SMALL =
      "small@" + Integer.toHexString("{spark.comet.batchSize=64}".hashCode());

  /** They keep a query's state, or call a plug-in or a file system. */
  private static final String STATEFUL = ".*\\.agent\\.(spark\\.(engine|history)|estimator|store)";

  private final SparkSession spark;
  private final boolean hasSettings;
  private final HistoryFiles history;
  private final List<String> expected = Answers.of(() -> Sessions.plainSpark().sql(QUERY));
  private boolean interrupted;

  private FaultyJob(boolean hasSettings) {
    this.hasSettings = hasSettings;
    spark = hasSettings ? Sessions.keeping() : Sessions.fallingBack();
    history = new HistoryFiles(Path.of("history"), Plans.analysis(spark.sql(QUERY), "Fingerprint"));
  }

  public static void main(String[] arguments) throws Exception {
    Set<String> tried = new HashSet<>();
    Set<String> entered = new HashSet<>();
    for (boolean hasSettings : List.of(false, true)) {
      FaultyJob job = new FaultyJob(hasSettings);
      assertThat(job.expected).hasSize(9);
      for (Call call :
          FaultInjector.reachedBy(
              () -> {
                job.reset();
                job.run();
              })) {
        boolean wanted =
            arguments.length == 0 ? isBoundary(call, entered) : call.method().matches(arguments[0]);
        if (wanted && tried.add(call.method())) {
          job.strike(call.method());
        }
      }
    }
    FaultInjector.struck().forEach(System.out::println);
  }

  /** Each call from Spark or Comet, and the first into each package and each stateful class. */
  private static boolean isBoundary(Call call, Set<String> entered) {
    if (call.type().endsWith("Advice")) {
      // It runs as a part of Spark's own method, and only calls a boundary.
      return false;
    }
    boolean isFirst =
        !call.method().matches(".*(\\$|<init>|AutoValue_).*")
            && entered.add(call.packageName().matches(STATEFUL) ? call.type() : call.packageName());
    return isFirst || call.caller().matches("org\\.apache\\.(spark|comet)\\..*");
  }

  private void strike(String method) throws Exception {
    for (FaultInjector.Fault fault : FaultInjector.Fault.values()) {
      reset();
      FaultInjector.inject(method, fault, this::run);
    }
    Thread planner = Thread.currentThread();
    reset();
    FaultInjector.inject(method, () -> interrupt(planner), this::plan);
    assertNoScopeIsLeft();
  }

  private void run() {
    assertThat(Answers.of(() -> spark.sql(QUERY))).isEqualTo(expected);
  }

  /** This is how the Thrift server and Spark Connect cancel a query that has no job yet. */
  private void interrupt(Thread planner) {
    if (Thread.currentThread().equals(planner)) {
      interrupted = true;
      planner.interrupt();
    }
  }

  private void plan() {
    QueryExecution query = spark.sql(QUERY).queryExecution();
    interrupted = false;
    Throwable thrown = catchThrowable(query::executedPlan);
    boolean heard = Thread.interrupted() || (thrown != null && isInterrupt(thrown));
    assertThat(heard).as("the job hears of its interrupt").isEqualTo(interrupted);
  }

  private static boolean isInterrupt(Throwable thrown) {
    return thrown.getClass().getName().contains("Interrupt")
        || (thrown.getCause() != null && isInterrupt(thrown.getCause()));
  }

  /**
   * Shows that the fault before has left nothing behind, and sets the history up for the candidate.
   */
  private void reset() throws IOException, ReflectiveOperationException {
    assertNoScopeIsLeft();
    spark.sql("SET next.statement=1");
    assertThat(spark.sparkContext().getLocalProperty("spark.comet.batchSize")).isNull();
    HistoryFiles.awaitSaves();
    String explained = Plans.explain(spark.sql(QUERY));
    if (hasSettings) {
      history.forget();
      history.plant("", 0, "history " + SMALL + " 1000");
      explained = Plans.explain(spark.sql(QUERY));
    }
    assertThat(explained)
        .contains(hasSettings ? "Decision: Comet with small" : "Decision: Spark", "Fingerprint: ");
  }

  /** On any thread, those of Spark's pools too. */
  private static void assertNoScopeIsLeft() throws ReflectiveOperationException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      Object locals = field(Thread.class, "threadLocals", thread);
      for (Object entry :
          locals == null ? new Object[0] : (Object[]) field(locals.getClass(), "table", locals)) {
        Object value = entry == null ? null : field(entry.getClass(), "value", entry);
        assertThat(value == null ? "" : value.getClass().getName())
            .as(thread.getName())
            .doesNotContain("ThreadScope");
      }
    }
  }

  private static Object field(Class<?> type, String name, Object owner)
      throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
