package dev.graft.agent.estimator;

import dev.graft.api.CostEstimator;
import java.time.Duration;

/** A user's estimator, which may be slow or fail even to be found. */
interface EstimatorFactory {
  /** Runs on a guarded thread, with the query's context loader. */
  CostEstimator open(Duration deadline) throws Exception;
}
