package dev.graft.engine;

import com.google.auto.value.AutoValue;
import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import java.util.List;

/** Comet's plan for a query, its estimated costs, and the threshold that they are held against. */
@AutoValue
public abstract class PlanEstimate implements Advisor {
  PlanEstimate() {}

  public static PlanEstimate of(
      Operator plan, Estimate estimate, String estimator, double threshold) {
    return new AutoValue_PlanEstimate(plan, estimate, estimator, threshold);
  }

  public abstract Operator plan();

  public abstract Estimate estimate();

  abstract String estimator();

  public abstract double threshold();

  @Override
  public Recommendation recommend(List<Candidate> allowed) {
    Candidate preferred = Candidate.plain(preferred());
    return Recommendation.byEstimate(allowed.contains(preferred) ? preferred : allowed.get(0));
  }

  Engine preferred() {
    return estimate().speedup() < threshold() ? Engine.SPARK : Engine.COMET;
  }
}
