package dev.graft.agent.spark.tuning;

import static java.util.stream.Collectors.toMap;

import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Operator;
import dev.graft.engine.cost.CostCalculator;
import java.util.Optional;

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
  Optional<String> hazard(DescribedPlan stock) {
    return new MovedOperators(
            stock, affected(stock).stream().collect(toMap(range -> range, range -> TextBound.NONE)))
        .hazard();
  }
}
