package dev.graft.agent.spark.history;

import dev.graft.agent.spark.Failures;
import dev.graft.agent.spark.ScalaReflection;
import dev.graft.engine.Failure;
import dev.graft.engine.history.Run;
import java.util.Optional;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/** Gives a run the outcome of its execution. */
final class RunOutcomes {
  private RunOutcomes() {}

  /** A run that succeeded without doing all of its work counts as cancelled. */
  static Run of(Run started, SparkListenerSQLExecutionEnd end, boolean isWhole) {
    Optional<Throwable> thrown = ScalaReflection.optional(end.executionFailure());
    Optional<Failure> failure = thrown.flatMap(Failures::of);
    Run.Outcome otherwise =
        isWhole && !thrown.isPresent() ? Run.Outcome.FINISHED : Run.Outcome.CANCELLED;
    return started.toBuilder()
        .outcome(failure.isPresent() ? Run.Outcome.FAILED : otherwise)
        .failure(failure)
        .build();
  }
}
