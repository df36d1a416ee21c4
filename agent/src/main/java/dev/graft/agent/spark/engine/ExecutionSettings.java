package dev.graft.agent.spark.engine;

import dev.graft.engine.Candidate;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/**
 * Holds a candidate's settings while its query runs. Tasks, and the driver's helper threads, get
 * them as local properties, which is how Spark hands on the session's settings.
 */
final class ExecutionSettings {
  private final Map<Long, Execution> running = new ConcurrentHashMap<>();

  /** Runs on the query's thread, just after Spark has filled in the properties. */
  void begin(long id, SparkContext context, Candidate candidate) {
    if (!candidate.settings().isEmpty()) {
      Execution execution = new Execution(context, candidate);
      running.put(id, execution);
      candidate
          .settings()
          .forEach(
              (key, value) -> {
                execution.replaced.put(key, context.getLocalProperty(key));
                context.setLocalProperty(key, value);
              });
    }
  }

  void end(long id) {
    Execution execution = running.get(id);
    if (execution != null) {
      // What Spark has set since is left alone.
      execution
          .candidate
          .settings()
          .forEach(
              (key, value) -> {
                if (value.equals(execution.context.getLocalProperty(key))) {
                  execution.context.setLocalProperty(key, execution.replaced.get(key));
                }
              });
      running.remove(id);
    }
  }

  /** Ends those executions of this thread whose end an exception kept from being heard. */
  void endLeftOver() {
    running.forEach(
        (id, execution) -> {
          if (execution.thread.equals(Thread.currentThread())
              && SQLExecution.getQueryExecution(id) == null) {
            end(id);
          }
        });
  }

  /**
   * The candidate that this thread of the driver works for. Comet reads some settings that late.
   */
  @Nullable Candidate current() {
    for (Map.Entry<Long, Execution> each : running.entrySet()) {
      if (TaskContext.get() == null
          && each.getKey()
              .toString()
              .equals(each.getValue().context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()))) {
        return each.getValue().candidate;
      }
    }
    return null;
  }

  private static final class Execution {
    final SparkContext context;
    final Candidate candidate;
    final Thread thread = Thread.currentThread();
    final Map<String, @Nullable String> replaced = new HashMap<>();

    Execution(SparkContext context, Candidate candidate) {
      this.context = context;
      this.candidate = candidate;
    }
  }
}
