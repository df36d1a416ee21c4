package dev.graft.api;

/**
 * Estimates what a query costs on plain Spark and with Comet.
 *
 * <p>To replace the built-in model, name a class with a public no-argument constructor in {@code
 * spark.graft.estimator}. One instance serves many queries at once, on their planning threads. If
 * it throws, the query runs as it would without Graft.
 */
@FunctionalInterface
public interface CostEstimator {
  /**
   * Estimates one query.
   *
   * @param plan the root of the plan as Comet converted it. Plain Spark would run the same
   *     operators itself, less the transitions whose engine is Comet.
   */
  Estimate estimate(Operator plan);
}
