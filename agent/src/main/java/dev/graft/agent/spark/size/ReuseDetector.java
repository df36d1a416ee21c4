package dev.graft.agent.spark.size;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.execution.SparkPlan;

/** Finds the plans that Spark will run only once, because an equal one stands elsewhere. */
final class ReuseDetector {
  private final boolean enabled;
  private final Map<List<Object>, SparkPlan> firstBySize = new HashMap<>();
  private final Set<SparkPlan> canonicalForms = new HashSet<>();

  ReuseDetector(boolean enabled) {
    this.enabled = enabled;
  }

  /**
   * Canonical forms are costly, so they are made only for plans of one class and estimated size.
   */
  boolean isRepeat(SparkPlan plan, double bytes) {
    SparkPlan first = firstBySize.putIfAbsent(Arrays.asList(plan.getClass(), bytes), plan);
    if (!enabled || first == null) {
      return false;
    }
    canonicalForms.add(first.canonicalized());
    return !canonicalForms.add(plan.canonicalized());
  }
}
