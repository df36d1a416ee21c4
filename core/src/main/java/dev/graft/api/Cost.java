package dev.graft.api;

import com.google.auto.value.AutoValue;

/** The task time of the same work in both plans, in nanoseconds. Always finite, never negative. */
@AutoValue
public abstract class Cost {
  Cost() {}

  /**
   * Returns the cost of work that takes the given times.
   *
   * @throws IllegalArgumentException if a time is negative, infinite or NaN
   */
  public static Cost of(double spark, double comet) {
    return new AutoValue_Cost(
        Values.amount("Spark's cost", spark), Values.amount("Comet's cost", comet));
  }

  /** The time in the plain Spark plan. */
  public abstract double spark();

  /** The time in the plan that Comet converted. */
  public abstract double comet();
}
