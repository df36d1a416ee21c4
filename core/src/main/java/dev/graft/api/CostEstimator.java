package dev.graft.api;

import java.util.Optional;

/**
 * Estimates what a query costs on plain Spark and with Comet.
 *
 * <p>Name a class with a public no-argument constructor in {@code spark.graft.estimator}. One
 * instance serves many queries at once, on Graft's own threads. If it throws or misses its
 * deadline, the built-in estimate stands.
 */
@FunctionalInterface
public interface CostEstimator {
  /**
   * Returns the estimate to decide by, or nothing to leave the query to the built-in one.
   *
   * @param spark the root of the plan that plain Spark would run
   * @param comet the root of the plan as Comet converted it
   * @param builtIn the built-in model's estimate, with a cost for each operator of Comet's plan
   */
  Optional<Estimate> estimate(Operator spark, Operator comet, Estimate builtIn);
}
