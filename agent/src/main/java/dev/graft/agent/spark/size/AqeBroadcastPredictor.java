package dev.graft.agent.spark.size;

import static java.util.Collections.singletonList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.plan.BroadcastHints;
import dev.graft.agent.spark.plan.Joins;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cardinality.JoinType;
import dev.graft.engine.cardinality.Operators;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Foresees the merge joins that AQE turns into broadcast joins, once it has shuffled their inputs
 * and found one small.
 */
public final class AqeBroadcastPredictor {
  private final double mostBytes;

  AqeBroadcastPredictor(SQLConf conf) {
    mostBytes = threshold(conf);
  }

  /** The most bytes that AQE will broadcast. It is negative if AQE broadcasts nothing. */
  public static double threshold(SQLConf conf) {
    long limit =
        ScalaReflection.optional(conf.getConf(SQLConf.ADAPTIVE_AUTO_BROADCASTJOIN_THRESHOLD()))
            .map(Long.class::cast)
            .orElseGet(conf::autoBroadcastJoinThreshold);
    return conf.adaptiveExecutionEnabled() ? (double) limit : -1;
  }

  /** Takes a join's inputs in Spark's order, and returns the probe and the broadcast to come. */
  Optional<List<Operator>> broadcastInputs(SparkPlan node, List<Operator> inputs) {
    if (!(node instanceof SortMergeJoinExec) || isHinted(node)) {
      return Optional.empty();
    }
    Operator left = unsorted(inputs.get(0));
    Operator right = unsorted(inputs.get(1));
    JoinType type = Joins.type((SortMergeJoinExec) node);
    boolean buildsLeft = type.canBuild(true) && fits(left);
    boolean buildsRight = type.canBuild(false) && fits(right);
    if (buildsLeft && (!buildsRight || left.bytes() < right.bytes())) {
      return Optional.of(Arrays.asList(right, broadcast(left)));
    }
    return buildsRight ? Optional.of(Arrays.asList(left, broadcast(right))) : Optional.empty();
  }

  private boolean fits(Operator input) {
    return Operators.isShuffle(input) && input.bytes() <= mostBytes;
  }

  public static boolean isHinted(SparkPlan join) {
    return BroadcastHints.logicalJoin(join).filter(link -> !link.hint().isEmpty()).isPresent();
  }

  private static Operator unsorted(Operator input) {
    return input.kind() == OperatorKind.SORT ? input.inputs().get(0) : input;
  }

  private static Operator broadcast(Operator shuffle) {
    String name = shuffle.engine() == Engine.COMET ? "CometBroadcastExchange" : "BroadcastExchange";
    return Operator.builder(name, OperatorKind.BROADCAST, shuffle.engine())
        .rows(shuffle.rows())
        .measured(shuffle.isMeasured())
        .columns(shuffle.columns())
        .inputs(singletonList(shuffle))
        .build();
  }
}
