package dev.graft.engine;

import static java.util.Comparator.comparingDouble;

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
    return Recommendation.byEstimate(best(allowed, estimate().speedup(), threshold()));
  }

  /** The cheapest candidate on Comet, unless its speed-up over Spark is below the threshold. */
  public static Candidate best(List<Candidate> allowed, double stockSpeedup, double threshold) {
    return allowed.stream()
        .filter(candidate -> candidate.engine() == Engine.COMET)
        .min(comparingDouble(Candidate::relativeCost))
        .filter(
            comet ->
                !(stockSpeedup / comet.relativeCost() < threshold
                    && allowed.contains(Candidate.SPARK)))
        .orElse(Candidate.SPARK);
  }

  Engine preferred() {
    return estimate().speedup() < threshold() ? Engine.SPARK : Engine.COMET;
  }
}
