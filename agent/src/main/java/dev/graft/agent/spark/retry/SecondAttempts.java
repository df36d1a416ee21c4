package dev.graft.agent.spark.retry;

import dev.graft.agent.spark.Cancellations;
import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.sink.Sinks;
import dev.graft.agent.support.CallOutcome;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.jspecify.annotations.Nullable;
import scala.Function0;
import scala.Option;

/**
 * Runs a failed query again. The second attempt is planned as the first one's end is posted, so
 * that listeners can be kept from taking that for the query's end. It runs when the exception is
 * about to leave Spark.
 */
public final class SecondAttempts {
  private final Cancellations cancellations;

  /** Set from the planning of a second attempt until it starts. */
  @SuppressWarnings("ThreadLocalUsage") // It lives as long as the runtime.
  private final ThreadLocal<@Nullable Boolean> planned = new ThreadLocal<>();

  public SecondAttempts(Cancellations cancellations) {
    this.cancellations = cancellations;
  }

  /** Takes the end of an execution whose query has just been given another plan. */
  public void expectAfter(SparkListenerSQLExecutionEnd end) {
    // A QueryExecutionListener, as an Observation has, hears only of executions with a name.
    end.executionName_$eq(Option.empty());
    planned.set(true);
  }

  /** Takes the arguments of {@code withNewExecutionId}. Returns null if the exception stands. */
  @SuppressWarnings("unchecked")
  public @Nullable CallOutcome retryExecution(
      Object query, Object action, Object body, Throwable thrown) {
    // Spark Connect picks its plan before the execution, so it is retried further out.
    return Option.apply(Sinks.CONNECT_ACTION).equals(action)
        ? null
        : runIfPlanned(
            () ->
                SQLExecution.withNewExecutionId(
                    (QueryExecution) query, (Option<String>) action, (Function0<Object>) body),
            thrown);
  }

  /** Calls one of Spark's methods again. Returns null if the exception stands. */
  public @Nullable CallOutcome retryCall(
      Method method, Object target, Object[] arguments, Throwable thrown) {
    return runIfPlanned(() -> ScalaReflection.invoke(method, target, arguments), thrown);
  }

  private @Nullable CallOutcome runIfPlanned(
      Supplier<@Nullable Object> secondAttempt, Throwable thrown) {
    boolean isPlanned = planned.get() != null;
    planned.remove();
    if (!isPlanned) {
      return null;
    }
    cancellations.beforeLastRun();
    return CallOutcome.ofRetry(secondAttempt, thrown);
  }
}
