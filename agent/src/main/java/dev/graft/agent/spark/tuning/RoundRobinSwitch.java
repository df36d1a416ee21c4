package dev.graft.agent.spark.tuning;

import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.ScanFiles;
import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.agent.spark.size.ParquetStatistics;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.cost.CostCalculator;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Runs {@code repartition(n)} in the native shuffle, which deals out rows by their position. */
final class RoundRobinSwitch extends CometSwitch {
  /** Comet deals a batch out among the partitions, but at least so many rows to each. */
  private static final double LEAST_ROWS_PER_GROUP = 64;

  /** With so many groups from a task, the partitions come out even. */
  private static final double LEAST_GROUPS = 10;

  /** The rows are counted in only a few of the files. */
  private static final double MOST_COUNTED_TASKS = 8;

  private static final String GROUP_ROWS =
      "spark.comet.shuffle.native.partitioning.roundrobin.positional.groupRows";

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
    return Stream.of(super.keys(), ENABLING_KEYS.stream(), Stream.of(GROUP_ROWS))
        .flatMap(keys -> keys);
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
    WrittenRows written = new WrittenRows(stock);
    return firstReason(
        affected(stock).stream(),
        shuffle -> {
          if (usesCeleborn || !isPlacedByPosition(shuffle.inputs().get(0))) {
            return Optional.of(
                "Comet would place the rows by their hash, and equal rows would pile up");
          }
          if (!hasEnoughRows(shuffle, stock)) {
            return Optional.of("there may be too few rows to fill the partitions evenly");
          }
          // Neighbouring rows stay together, so those of one value would reach only some tasks.
          return written.areShapedBy(shuffle)
                  && !(written.keepTasksWhole() && isOnlyProjected(shuffle, stock))
              ? Optional.of(WrittenRows.CHANGED)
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

  /** By today's footers, because an estimate may be far too high, and a filter may leave no row. */
  private static boolean hasEnoughRows(Operator shuffle, DescribedPlan stock) {
    Operator source = shuffle.inputs().get(0);
    while (source.kind() == OperatorKind.TRANSITION || source.kind() == OperatorKind.PROJECT) {
      source = source.inputs().get(0);
    }
    double rowsPerRound =
        Math.max(ArrowBatches.rows(stock.prepared), LEAST_ROWS_PER_GROUP * shuffle.partitions());
    double needed = LEAST_GROUPS * rowsPerRound * Math.min(MOST_COUNTED_TASKS, source.tasks());
    return stock
        .original(source, FileSourceScanExec.class)
        .filter(RoundRobinSwitch::prunesOnlyStatically)
        .filter(
            scan ->
                ParquetStatistics.rowGroups(scan).stream()
                        .mapToDouble(BlockMetaData::getRowCount)
                        .sum()
                    >= needed)
        .isPresent();
  }

  private static boolean prunesOnlyStatically(FileSourceScanExec scan) {
    return ScanFiles.staticFilters(scan).size()
        == SparkMethod.PARTITION_FILTERS.list(scan, Object.class).size();
  }

  private static boolean isOnlyProjected(Operator shuffle, DescribedPlan stock) {
    return stock.above(shuffle).stream()
        .map(Operator::kind)
        .allMatch(
            kind ->
                kind == OperatorKind.TRANSITION
                    || kind == OperatorKind.PROJECT
                    || kind == OperatorKind.OTHER);
  }
}
