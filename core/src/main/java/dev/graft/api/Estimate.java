package dev.graft.api;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What a {@link CostEstimator} expects of one query. */
public final class Estimate {
  private final Cost total;
  private final Map<Operator, Cost> byOperator;

  private Estimate(Cost total, Map<Operator, Cost> byOperator) {
    this.total = total;
    this.byOperator = new HashMap<>(byOperator);
  }

  /** Returns an estimate of the query as a whole. */
  public static Estimate of(Cost total) {
    return of(total, Collections.emptyMap());
  }

  /** Returns an estimate that also tells each operator's own share, for the log. */
  public static Estimate of(Cost total, Map<Operator, Cost> byOperator) {
    return new Estimate(total, byOperator);
  }

  /** The cost of the whole query. */
  public Cost total() {
    return total;
  }

  /** The cost of one operator without its inputs, if the estimator gave it. */
  public Optional<Cost> costOf(Operator operator) {
    return Optional.ofNullable(byOperator.get(operator));
  }

  /** Spark's cost over Comet's. Always finite: a cost below one nanosecond counts as one. */
  public double speedup() {
    return Math.max(total.spark(), 1) / Math.max(total.comet(), 1);
  }
}
