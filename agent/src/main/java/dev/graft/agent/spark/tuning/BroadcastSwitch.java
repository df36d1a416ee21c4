package dev.graft.agent.spark.tuning;

import static java.util.Comparator.comparingDouble;

import dev.graft.agent.spark.plan.BroadcastHints;
import dev.graft.agent.spark.size.ClusterMemory;
import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.engine.Broadcast;
import dev.graft.engine.Candidate;
import dev.graft.engine.cost.CostCalculator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.jspecify.annotations.Nullable;

/**
 * Broadcasts the build side of a merge join where its measured size makes that cheaper than to
 * shuffle the other side. It decides join by join, because one threshold for the whole query would
 * also broadcast the sides that are only estimated to be small.
 */
final class BroadcastSwitch extends CometSwitch {
  /** A build side may grow by this factor and still be broadcast. */
  private static final double GROWTH = 4;

  private final boolean bindsLaterActions;
  private @Nullable List<BroadcastOption> chosen;
  private long maxBytes;

  /**
   * Takes whether a later action may be bound to the candidate, and so has only the joins below a
   * limit in common with this one.
   */
  BroadcastSwitch(boolean bindsLaterActions) {
    super("broadcast", "1.2");
    this.bindsLaterActions = bindsLaterActions;
  }

  @Override
  Stream<String> keys() {
    return Stream.of(
        "spark.sql.autoBroadcastJoinThreshold", "spark.sql.adaptive.autoBroadcastJoinThreshold");
  }

  @Override
  boolean affects(Operator operator, DescribedPlan stock) {
    return operator.engine() == Engine.COMET
        && operator.inputs().stream().anyMatch(Operator::isMeasured)
        && stock.original(operator, SortMergeJoinExec.class).isPresent();
  }

  @Override
  double saved(Operator join, DescribedPlan stock, CostCalculator costs) {
    return chosen(stock, costs).stream()
        .filter(option -> option.join.equals(join))
        .mapToDouble(option -> option.saved)
        .sum();
  }

  /** All that it saves and adds is the work of operators that calibration has priced. */
  @Override
  double defaultCoefficient() {
    return 1;
  }

  @Override
  Candidate candidate(DescribedPlan stock, CostCalculator costs, double gain) {
    List<Broadcast> broadcasts = new ArrayList<>();
    for (BroadcastOption option : chosen(stock, costs)) {
      broadcasts.add(Broadcast.of(option.position, option.buildsLeft));
    }
    return Candidate.withBroadcasts(name, broadcasts, maxBytes, gain);
  }

  @Override
  Optional<String> hazard(DescribedPlan stock) {
    return BroadcastHints.canBeWithdrawn(stock.prepared)
        ? Optional.empty()
        : Optional.of(
            "with your own cost evaluator, AQE might broadcast a build side that has grown");
  }

  /** The broadcasts of one query share the memory. */
  private List<BroadcastOption> chosen(DescribedPlan stock, CostCalculator costs) {
    if (chosen == null) {
      List<BroadcastOption> gaining = new ArrayList<>();
      WrittenRows written = new WrittenRows(stock);
      affected(stock).stream()
          // A broadcast would leave one file for each task that reads the other side.
          .filter(join -> !written.areShapedBy(join))
          .filter(
              join ->
                  !bindsLaterActions
                      || stock.above(join).stream()
                          .anyMatch(
                              above ->
                                  stock
                                      .original(above, TakeOrderedAndProjectExec.class)
                                      .isPresent()))
          .forEach(join -> BroadcastOption.best(join, stock, costs).ifPresent(gaining::add));
      double memory = memory(stock.prepared.sparkContext());
      gaining.sort(comparingDouble(option -> option.bytes));
      while (!gaining.isEmpty()
          && GROWTH * gaining.get(gaining.size() - 1).bytes > memory / gaining.size()) {
        gaining.remove(gaining.size() - 1);
      }
      maxBytes = (long) (memory / Math.max(1, gaining.size()));
      chosen = gaining;
    }
    return chosen;
  }

  /** The bytes that may be broadcast. Comet builds the table again in each task, off the heap. */
  private static double memory(SparkContext context) {
    return Math.min(
        ClusterMemory.roomForBroadcasts(context), HashJoinSwitch.buildBytesPerTask(context));
  }
}
