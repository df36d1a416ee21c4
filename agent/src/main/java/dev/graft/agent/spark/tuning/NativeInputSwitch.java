package dev.graft.agent.spark.tuning;

import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.cost.CostCalculator;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;

/**
 * Comet converts only operators whose input is in Arrow format. Each of these switches gives it a
 * source in that format, and so moves the operators above the source from Spark to Comet.
 */
abstract class NativeInputSwitch extends CometSwitch {
  NativeInputSwitch(String name, String since, String... flags) {
    super(name, since, flags);
  }

  @Override
  final double saved(Operator source, DescribedPlan stock, CostCalculator costs) {
    double saved = 0;
    for (Operator each : converted(source, stock)) {
      saved +=
          each.kind() == OperatorKind.ROW_EXCHANGE
              ? savedByNativeShuffle(each, costs)
              : costs.timeOf(each) - costs.timeOf(onComet(each, each.kind()).build());
    }
    return saved;
  }

  /**
   * The rows come back to Spark after the last converted operator, unless Comet has them anyway.
   */
  @Override
  double added(Operator source, DescribedPlan stock, CostCalculator costs) {
    List<Operator> converted = converted(source, stock);
    Operator last = converted.isEmpty() ? source : converted.get(converted.size() - 1);
    return last.engine() == Engine.COMET ? 0 : transition(last, costs);
  }

  /** The operators up to where Comet takes over anyway, or up to one that it may not have. */
  private static List<Operator> converted(Operator source, DescribedPlan stock) {
    List<Operator> converted = new ArrayList<>();
    for (Operator each : stock.above(source)) {
      boolean isRoundRobin =
          Operators.isShuffle(each)
              && stock
                  .node(each)
                  .filter(shuffle -> shuffle.outputPartitioning() instanceof RoundRobinPartitioning)
                  .isPresent();
      if (each.kind() == OperatorKind.OTHER
          || isRoundRobin
          || (each.engine() == Engine.COMET && each.kind() != OperatorKind.ROW_EXCHANGE)) {
        break;
      }
      if (each.kind() != OperatorKind.TRANSITION) {
        converted.add(each);
      }
    }
    return converted;
  }

  @Override
  boolean movesWork() {
    return true;
  }
}
