package dev.graft.agent.spark.history;

import dev.graft.agent.spark.FailureClassifier;
import dev.graft.agent.spark.ScalaReflection;
import dev.graft.engine.Failure;
import dev.graft.engine.history.Run;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/** Gives a run the outcome of its execution. */
final class RunOutcomes {
  /** They run their last stage after the execution has ended. So does PySpark's, with no name. */
  private static final List<String> LAZY_ACTIONS = Arrays.asList("rdd", "toLocalIterator");

  private RunOutcomes() {}

  /** A run that succeeded without doing all of its work counts as cancelled. */
  static Run of(Run started, SparkListenerSQLExecutionEnd end, boolean ranTasks) {
    boolean isWhole =
        ranTasks
            && ScalaReflection.optional(end.executionName())
                .filter(name -> !LAZY_ACTIONS.contains(name))
                .isPresent();
    Optional<Throwable> thrown = ScalaReflection.optional(end.executionFailure());
    Optional<Failure> failure = thrown.flatMap(FailureClassifier::of);
    Run.Outcome otherwise =
        isWhole && !thrown.isPresent() ? Run.Outcome.FINISHED : Run.Outcome.CANCELLED;
    return started.toBuilder()
        .outcome(failure.isPresent() ? Run.Outcome.FAILED : otherwise)
        .failure(failure)
        .build();
  }
}
