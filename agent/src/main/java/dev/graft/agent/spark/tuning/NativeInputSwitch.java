package dev.graft.agent.spark.tuning;

import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.bound.SizeBounds;
import dev.graft.agent.spark.plan.DescribedPlan;
import dev.graft.agent.spark.plan.Joins;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.agent.spark.veto.ClusterMemory;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.cost.CostCalculator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.HashJoin;
import org.apache.spark.sql.internal.SessionState;

/**
 * Comet converts only operators whose input is in Arrow format. Each of these switches gives it a
 * source in that format, and so moves the operators above the source from Spark to Comet.
 */
abstract class NativeInputSwitch extends CometSwitch {
  /** A broadcast is held as rows and as a hash table, beside what the rest of the task needs. */
  private static final double MEMORY_PER_BUILD_BYTE = 4;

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

  /**
   * Any of Spark's operators above the source may move, and a reused exchange may hold the source.
   */
  @Override
  Optional<String> hazard(DescribedPlan stock) {
    return firstReason(
        stock.operators.stream()
            .filter(each -> affects(each, stock) || each.kind() == OperatorKind.REUSE)
            .flatMap(source -> stock.above(source).stream())
            .filter(
                each -> each.engine() == Engine.SPARK || each.kind() == OperatorKind.ROW_EXCHANGE)
            .distinct(),
        operator -> stock.node(operator).flatMap(node -> hazardOfMoving(node, operator)));
  }

  private static Optional<String> hazardOfMoving(SparkPlan node, Operator operator) {
    if (Operators.isShuffle(operator)) {
      return RoundRobinSwitch.isOnFor(node)
          ? Optional.of("the session's native round robin would pile up equal rows")
          : ShuffleInputSwitch.hazardOf(node);
    }
    if (node instanceof HashJoin
        && !(MEMORY_PER_BUILD_BYTE * buildBytes(node)
            <= ClusterMemory.offHeapPerTask(node.sparkContext()))) {
      return Optional.of(
          "a hash table would move to Comet, and might not fit in a task's off-heap memory");
    }
    return CompatibleExpressions.firstOther(
            node, SparkMethod.EXPRESSIONS.list(node, Expression.class))
        .map(name -> name + " would move to Comet, which may give another result or an error");
  }

  private static double buildBytes(SparkPlan join) {
    SessionState session =
        (SessionState) SparkMethod.SESSION_STATE.call(SparkMethod.PLAN_SESSION.call(join));
    return new SizeBounds(session)
        .of(PlanNodes.children(join).get(Joins.buildsLeft(join) ? 0 : 1))
        .bytes();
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
}
