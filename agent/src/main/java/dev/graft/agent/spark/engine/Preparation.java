package dev.graft.agent.spark.engine;

import dev.graft.agent.support.ThreadScope;
import dev.graft.engine.Candidate;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** One call of {@code prepareForExecution}, from its start to its end. */
public final class Preparation {
  private final UnaryOperator<SparkPlan> decide;
  private final ThreadScope<?>.Frame scope;

  /** Takes what turns the prepared plan into the one to run. */
  Preparation(EngineScope engineScope, Candidate candidate, UnaryOperator<SparkPlan> decide) {
    this.decide = decide;
    this.scope = engineScope.enter(candidate);
  }

  /** Takes Spark's result, which is null if it threw, and returns the plan to run. */
  public @Nullable Object end(@Nullable Object prepared) {
    scope.leave();
    return prepared == null ? null : decide.apply((SparkPlan) prepared);
  }
}
