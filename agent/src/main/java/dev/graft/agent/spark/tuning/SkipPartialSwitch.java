package dev.graft.agent.spark.tuning;

import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Expression;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cost.CostCalculator;
import java.util.Optional;

/**
 * Lets a partial aggregate pass its rows on, once they look mostly distinct. If keys then repeat,
 * the shuffle grows, so this is only for groups that are estimated to be distinct throughout.
 */
final class SkipPartialSwitch extends CometSwitch {
  /** Comet looks at so many rows of a task before it decides. */
  private static final double PROBED_ROWS = 100_000;

  private static final double MOSTLY_DISTINCT = 0.8;

  SkipPartialSwitch() {
    super("skip-partial", "1.2", "exec.aggregate.skipPartial.enabled");
  }

  @Override
  boolean affects(Operator operator, DescribedPlan stock) {
    return operator.kind() == OperatorKind.AGGREGATE
        && operator.engine() == Engine.COMET
        && operator.inputs().get(0).rows() > PROBED_ROWS * operator.tasks()
        && operator.expressions().stream().map(Expression::name).allMatch("Count"::equals)
        && stock.above(operator).stream()
            .limit(1)
            .anyMatch(parent -> parent.kind() == OperatorKind.EXCHANGE);
  }

  @Override
  double saved(Operator aggregate, DescribedPlan stock, CostCalculator costs) {
    return isMostlyDistinct(aggregate, stock) ? costs.timeOf(aggregate) : 0;
  }

  @Override
  double added(Operator aggregate, DescribedPlan stock, CostCalculator costs) {
    Operator shuffle = stock.above(aggregate).get(0);
    return isMostlyDistinct(aggregate, stock)
        ? 0
        : costs.timeOf(
                onComet(shuffle, OperatorKind.EXCHANGE)
                    .rows(aggregate.inputs().get(0).rows())
                    .build())
            - costs.timeOf(shuffle);
  }

  @Override
  Optional<String> hazard(DescribedPlan stock) {
    return hazardToOtherQueries(stock);
  }

  /**
   * With the switch on, the partial aggregate is measured at all of its input, and the final one
   * tells.
   */
  private static boolean isMostlyDistinct(Operator aggregate, DescribedPlan stock) {
    double groups =
        stock.above(aggregate).stream()
            .limit(2)
            .filter(each -> each.kind() == OperatorKind.AGGREGATE && each.isMeasured())
            .mapToDouble(each -> each.rows() * aggregate.tasks())
            .reduce(aggregate.rows(), Math::min);
    return groups >= MOSTLY_DISTINCT * aggregate.inputs().get(0).rows();
  }
}
