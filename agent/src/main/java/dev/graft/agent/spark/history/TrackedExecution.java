package dev.graft.agent.spark.history;

import dev.graft.engine.DecisionBasis;
import dev.graft.engine.history.Run;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.jspecify.annotations.Nullable;

/** A pending run while it runs. It starts and ends on the thread that runs the query. */
final class TrackedExecution {
  final ExecutionTimer timer;

  private final long id;
  private final Thread thread = Thread.currentThread();
  private final SparkContext context;
  private final PendingRun pending;
  private final Optional<Run> run;
  private final Map<String, @Nullable String> replaced = new HashMap<>();

  TrackedExecution(long id, SparkContext context, PendingRun pending, boolean cold) {
    this.id = id;
    this.context = context;
    this.pending = pending;
    run = pending.start(context, cold);
    timer = new ExecutionTimer(id);
    // Tasks read the session's settings from these properties, which Spark has just filled in.
    pending
        .candidate
        .settings()
        .forEach(
            (key, value) -> {
              replaced.put(key, context.getLocalProperty(key));
              context.setLocalProperty(key, value);
            });
  }

  /** Returns whether it ran to its end, and so has warmed the JVMs up. */
  boolean end(SparkListenerSQLExecutionEnd event) {
    restoreThread();
    Optional<Run> ended = run.map(started -> timer.ended(started, event));
    ended.ifPresent(pending::end);
    return ended.filter(done -> done.outcome() == Run.Outcome.FINISHED).isPresent();
  }

  /**
   * An application that is stopped says nothing against Comet. Graft's own choices stay suspect.
   */
  void cancel() {
    run.filter(started -> started.basis() != DecisionBasis.TRIAL && !started.isOwnChoice())
        .map(Run::withdrawn)
        .ifPresent(pending::end);
  }

  /** Whether it has ended on this thread, and an exception has kept that from being heard. */
  boolean isLeftBehind() {
    return thread.equals(Thread.currentThread()) && SQLExecution.getQueryExecution(id) == null;
  }

  /** Leaves alone what Spark has set since. */
  void restoreThread() {
    pending
        .candidate
        .settings()
        .forEach(
            (key, value) -> {
              if (value.equals(context.getLocalProperty(key))) {
                context.setLocalProperty(key, replaced.get(key));
              }
            });
  }
}
