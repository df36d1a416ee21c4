package dev.graft.agent.spark.tuning;

import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cost.CostCalculator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.types.IntegralType;

/** Runs ORDER BY with a LIMIT inside its scan, which then skips what cannot be among the first. */
final class TopKSwitch extends CometSwitch {
  TopKSwitch() {
    super("top-k", "1.2", "exec.topK.fusion.enabled", "exec.topK.dynamicFilter.enabled");
  }

  /** Comet supports one integer column as the key. */
  @Override
  boolean affects(Operator operator, DescribedPlan stock) {
    return operator.engine() == Engine.COMET
        && stock
            .original(operator, TakeOrderedAndProjectExec.class)
            .map(top -> SparkMethod.SORT_ORDER.list(top, SortOrder.class))
            .filter(
                keys ->
                    keys.size() == 1
                        && keys.get(0).child() instanceof Attribute
                        && keys.get(0).dataType() instanceof IntegralType)
            .isPresent()
        && input(operator).name().equals("CometNativeScan");
  }

  @Override
  double saved(Operator top, DescribedPlan stock, CostCalculator costs) {
    return costs.timeOf(top) + costs.timeOf(input(top));
  }

  private static Operator input(Operator top) {
    Operator input = top.inputs().get(0);
    return input.kind() == OperatorKind.TRANSITION ? input.inputs().get(0) : input;
  }

  @Override
  boolean skipsRows() {
    return true;
  }
}
