package dev.graft.agent.spark.engine;

import com.google.auto.value.AutoValue;
import dev.graft.engine.Candidate;
import dev.graft.engine.Decision;
import dev.graft.engine.DecisionBasis;
import java.util.Optional;

/** What is kept of a decision for as long as its query lives. */
@AutoValue
abstract class DecisionSummary {

  static DecisionSummary of(Decision decision, String analysis, boolean retries) {
    boolean isRecursive =
        decision.estimate().plan().flatten().stream()
            .anyMatch(each -> each.name().equals("UnionLoop"));
    return new AutoValue_DecisionSummary(
        decision.candidate(),
        decision.basis(),
        Optional.of(analysis),
        isRecursive,
        false,
        retries && decision.basis() != DecisionBasis.RETRY);
  }

  abstract Candidate candidate();

  abstract DecisionBasis basis();

  /** The section that EXPLAIN shows. */
  abstract Optional<String> analysis();

  /** Whether the query runs others as its steps, as a recursive one does. They take its choice. */
  abstract boolean bindsSteps();

  abstract boolean isOfStep();

  /** Whether a failure may be answered with a second attempt. */
  abstract boolean allowsRetry();

  final DecisionSummary forStep() {
    return new AutoValue_DecisionSummary(candidate(), basis(), analysis(), true, true, false);
  }
}
