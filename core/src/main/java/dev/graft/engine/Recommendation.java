package dev.graft.engine;

import com.google.auto.value.AutoValue;

/** The candidate that should run a query, and the grounds for that. */
@AutoValue
public abstract class Recommendation {
  Recommendation() {}

  public static Recommendation of(Candidate candidate, DecisionBasis basis, String evidence) {
    return new AutoValue_Recommendation(candidate, basis, evidence);
  }

  public abstract Candidate candidate();

  public abstract DecisionBasis basis();

  /** What earlier runs have shown. It is empty if the estimate alone was asked. */
  public abstract String evidence();
}
