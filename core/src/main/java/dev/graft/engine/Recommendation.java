package dev.graft.engine;

import com.google.auto.value.AutoValue;

/** The candidate that should run a query next, and why. */
@AutoValue
public abstract class Recommendation {
  Recommendation() {}

  static Recommendation byEstimate(Candidate candidate) {
    return of(candidate, DecisionBasis.ESTIMATE, "", "");
  }

  public static Recommendation of(
      Candidate candidate, DecisionBasis basis, String evidence, String fingerprint) {
    return new AutoValue_Recommendation(candidate, basis, evidence, fingerprint);
  }

  public abstract Candidate candidate();

  public abstract DecisionBasis basis();

  /** What earlier runs have shown. It is empty if no history was consulted. */
  public abstract String evidence();

  /** The query's name in that history, or else empty. */
  public abstract String fingerprint();
}
