package dev.graft.agent.spark.tuning;

import static java.util.Collections.emptyList;

import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.ValueTypes;
import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cost.CostCalculator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StringType;

/** Converts the rows of a Spark operator to Arrow format, so that they take the native shuffle. */
final class ShuffleInputSwitch extends CometSwitch {
  ShuffleInputSwitch() {
    super("shuffle-input", "1.2", "convert.shuffleInput.enabled");
  }

  /** Comet keeps a shuffle that hashes a string on the JVM. */
  @Override
  boolean affects(Operator operator, DescribedPlan stock) {
    return operator.kind() == OperatorKind.ROW_EXCHANGE
        && operator.inputs().get(0).engine() == Engine.SPARK
        && stock
            .node(operator)
            .filter(
                shuffle ->
                    shuffle.outputPartitioning() instanceof RoundRobinPartitioning
                        ? RoundRobinSwitch.isOnFor(shuffle)
                        : !(shuffle.outputPartitioning() instanceof HashPartitioning
                            && hasTextKey(shuffle)))
            .isPresent();
  }

  @Override
  double saved(Operator shuffle, DescribedPlan stock, CostCalculator costs) {
    return savedByNativeShuffle(shuffle, costs);
  }

  @Override
  double added(Operator shuffle, DescribedPlan stock, CostCalculator costs) {
    return transition(shuffle, costs);
  }

  @Override
  Optional<String> hazard(DescribedPlan stock) {
    return firstReason(
        affected(stock).stream(),
        shuffle -> stock.node(shuffle).flatMap(ShuffleInputSwitch::hazardOfConverting));
  }

  /** A shuffle that becomes native must place each key where the other side of a join has it. */
  static Optional<String> hazardOf(SparkPlan shuffle) {
    if (RoundRobinSwitch.isOnFor(shuffle)) {
      return Optional.of("the session's native round robin would pile up equal rows");
    }
    List<Expression> keys = keys(shuffle);
    if (shuffle.outputPartitioning() instanceof HashPartitioning
        && keys.stream().anyMatch(key -> ValueTypes.holdsWideDecimal(key.dataType()))) {
      return Optional.of("native code may hash a wide decimal differently");
    }
    return CompatibleExpressions.firstOther(keys, true)
        .map(name -> "native code would compute a shuffle's key with " + name);
  }

  /** Nothing has checked the rows, which may come from any of Spark's operators. */
  private static Optional<String> hazardOfConverting(SparkPlan shuffle) {
    Optional<String> ofKeys = hazardOf(shuffle);
    if (ofKeys.isPresent()) {
      return ofKeys;
    }
    if (hasTextKey(shuffle)) {
      return Optional.of("it sorts strings that may not be valid UTF-8, which Comet rejects");
    }
    if (!CompatibleExpressions.hasOnlyFlatColumns(shuffle)) {
      return Optional.of("it shuffles a nested or unusual type");
    }
    return TextBound.inAll(ArrowBatches.allText(shuffle)).fitsInBatch(shuffle)
        ? Optional.empty()
        : Optional.of(ArrowBatches.TOO_LARGE);
  }

  private static boolean hasTextKey(SparkPlan shuffle) {
    return keys(shuffle).stream().anyMatch(key -> key.dataType() instanceof StringType);
  }

  /** Partitionings by hash and by range are expressions over their keys. */
  private static List<Expression> keys(SparkPlan shuffle) {
    return shuffle.outputPartitioning() instanceof Expression
        ? SparkMethod.CHILDREN.list(shuffle.outputPartitioning(), Expression.class)
        : emptyList();
  }

  @Override
  boolean movesWork() {
    return true;
  }
}
