package dev.graft.agent.spark.tuning;

import dev.graft.agent.spark.plan.DescribedPlan;
import dev.graft.api.Operator;
import dev.graft.engine.cost.CostCalculator;

/** Generates the rows of {@code range} in native code. */
final class NativeRangeSwitch extends NativeInputSwitch {
  NativeRangeSwitch() {
    super("native-range", "1.2", "exec.range.enabled");
  }

  @Override
  boolean affects(Operator operator, DescribedPlan stock) {
    return operator.name().equals("Range");
  }

  /** Spark compiles a range into the loop above it, where Comet fills a batch first. */
  @Override
  double added(Operator range, DescribedPlan stock, CostCalculator costs) {
    return super.added(range, stock, costs) + transition(range, costs);
  }

  @Override
  boolean isTriedWithoutTuning() {
    return true;
  }
}
