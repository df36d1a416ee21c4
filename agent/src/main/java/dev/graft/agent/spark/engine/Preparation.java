package dev.graft.agent.spark.engine;

import dev.graft.agent.support.CallOutcome;
import dev.graft.agent.support.ThreadScope;
import dev.graft.engine.Candidate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One call of {@code prepareForExecution}, from its start to its end. */
public final class Preparation {
  private final UnaryOperator<CallOutcome> decide;
  private final ThreadScope<?>.Frame scope;

  /** Takes what turns the prepared plan into the one to run. */
  Preparation(EngineScope engineScope, Candidate candidate, UnaryOperator<CallOutcome> decide) {
    this.decide = decide;
    this.scope = engineScope.enter(candidate);
  }

  /** Takes what Spark returned or threw, and gives what its caller gets. */
  public CallOutcome end(@Nullable Object prepared, @Nullable Throwable thrown) {
    scope.leave();
    return decide.apply(new CallOutcome(prepared, thrown));
  }
}
