package dev.graft.agent.spark.tuning;

import dev.graft.agent.spark.plan.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.cost.CostCalculator;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.v2.V2TableWriteExec;

/** Runs {@code repartition(n)} in the native shuffle, which deals out rows by their position. */
final class RoundRobinSwitch extends CometSwitch {
  /**
   * Comet deals at least 64 rows at a time. With ten such groups each, partitions come out even.
   */
  private static final double LEAST_ROWS_PER_BLOCK = 640;

  private static final List<String> ENABLING_KEYS =
      Arrays.asList(
          "spark.comet.shuffle.native.partitioning.roundrobin.enabled",
          "spark.comet.native.shuffle.partitioning.roundrobin.enabled");

  RoundRobinSwitch() {
    super(
        "round-robin",
        "1.2",
        "shuffle.native.partitioning.roundrobin.enabled",
        "shuffle.native.partitioning.roundrobin.positional.enabled");
  }

  /** Whether the session has turned it on for that shuffle, should its input become Comet's. */
  static boolean isOnFor(SparkPlan shuffle) {
    return shuffle.outputPartitioning() instanceof RoundRobinPartitioning
        && ENABLING_KEYS.stream()
            .anyMatch(
                key ->
                    shuffle.conf().contains(key)
                        && Boolean.parseBoolean(shuffle.conf().getConfString(key)));
  }

  @Override
  Stream<String> keys() {
    return Stream.concat(super.keys(), ENABLING_KEYS.stream());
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
          // Far fewer rows than estimated would leave the work above the shuffle to one task.
          boolean isGuessed =
              input.flatten().stream()
                  .anyMatch(each -> each.kind() == OperatorKind.FILTER || each.isSizeUnknown());
          return shuffle.rows() < LEAST_ROWS_PER_BLOCK * input.tasks() * shuffle.partitions()
                  || (isGuessed && !isOnlyWritten(shuffle, stock))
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

  private static boolean isOnlyWritten(Operator shuffle, DescribedPlan stock) {
    return stock.above(shuffle).stream()
        .map(stock::node)
        .filter(Optional::isPresent)
        .map(Optional::get)
        .allMatch(
            node ->
                node instanceof WriteFilesExec
                    || node instanceof DataWritingCommandExec
                    || node instanceof V2TableWriteExec);
  }
}
