package dev.graft.engine;

import static java.util.Comparator.comparingDouble;

import com.google.auto.value.AutoValue;
import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.engine.cardinality.Operators;
import java.util.List;

/** Comet's plan for a query, its estimated costs, and the threshold that they are held against. */
@AutoValue
public abstract class PlanEstimate {
  PlanEstimate() {}

  public static PlanEstimate of(
      Operator plan, Estimate estimate, String estimator, double threshold) {
    return new AutoValue_PlanEstimate(
        plan, estimate, estimator, threshold, Operators.hasComet(plan));
  }

  public abstract Operator plan();

  public abstract Estimate estimate();

  public abstract String estimator();

  public abstract double threshold();

  /** Where Comet converts nothing, stock Comet is plain Spark. */
  public abstract boolean hasComet();

  /** The cheapest candidate on Comet, unless its speed-up over Spark is below the threshold. */
  public static Candidate best(List<Candidate> allowed, double stockSpeedup, double threshold) {
    return allowed.stream()
        .filter(Candidate::isOnComet)
        .min(comparingDouble(Candidate::relativeCost))
        .filter(
            comet ->
                !(stockSpeedup / comet.relativeCost() < threshold
                    && allowed.contains(Candidate.SPARK)))
        .orElse(Candidate.SPARK);
  }

  public Engine preferred() {
    return estimate().speedup() < threshold() ? Engine.SPARK : Engine.COMET;
  }
}
