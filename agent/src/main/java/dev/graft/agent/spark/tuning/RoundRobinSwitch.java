package dev.graft.agent.spark.tuning;

import dev.graft.agent.spark.plan.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.cost.CostCalculator;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;

/** Runs {@code repartition(n)} in the native shuffle, which deals out rows by their position. */
final class RoundRobinSwitch extends CometSwitch {
  /**
   * Comet deals at least 64 rows at a time. With ten such groups each, partitions come out even.
   */
  private static final double LEAST_ROWS_PER_BLOCK = 640;

  RoundRobinSwitch() {
    super(
        "round-robin",
        "1.2",
        "shuffle.native.partitioning.roundrobin.enabled",
        "shuffle.native.partitioning.roundrobin.positional.enabled");
  }

  @Override
  boolean affects(Operator operator, DescribedPlan stock) {
    return Operators.isShuffle(operator)
        && stock
            .node(operator)
            .filter(shuffle -> shuffle.outputPartitioning() instanceof RoundRobinPartitioning)
            .isPresent();
  }

  @Override
  double saved(Operator shuffle, DescribedPlan stock, CostCalculator costs) {
    return savedByNativeShuffle(shuffle, costs);
  }

  @Override
  Optional<String> hazard(DescribedPlan stock) {
    boolean usesCeleborn =
        stock.prepared.sparkContext().conf().get("spark.shuffle.manager", "").contains("Celeborn");
    return firstReason(
        affected(stock).stream(),
        shuffle -> {
          Operator input = shuffle.inputs().get(0);
          if (usesCeleborn || !isPlacedByPosition(input)) {
            return Optional.of(
                "Comet would place the rows by their hash, and equal rows would pile up");
          }
          return shuffle.rows() < LEAST_ROWS_PER_BLOCK * input.tasks() * shuffle.partitions()
              ? Optional.of("there may be too few rows to fill the partitions evenly")
              : Optional.empty();
        });
  }

  /**
   * Comet does that only above a native scan, whose order is the same in a task that runs again.
   */
  private static boolean isPlacedByPosition(Operator operator) {
    boolean keepsOrder =
        operator.kind() == OperatorKind.TRANSITION
            || operator.kind() == OperatorKind.PROJECT
            || operator.kind() == OperatorKind.FILTER;
    return operator.engine() == Engine.COMET
        && (keepsOrder
            ? isPlacedByPosition(operator.inputs().get(0))
            : operator.name().equals("CometNativeScan"));
  }
}
