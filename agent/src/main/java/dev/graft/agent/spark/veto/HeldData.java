package dev.graft.agent.spark.veto;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.BroadcastHints;
import dev.graft.agent.spark.plan.Joins;
import dev.graft.agent.spark.plan.OptimizedPlan;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.agent.spark.size.AqeBroadcastPredictor;
import dev.graft.agent.spark.size.SizeBound;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/**
 * What one of Spark's operators holds and cannot spill. Its size is worked out late, because that
 * reads files.
 */
final class HeldData {
  /** Spark's default broadcast threshold. Any heap that runs Spark holds such broadcasts. */
  private static final double HARMLESS_BROADCAST_BYTES = 10 << 20;

  private static final int HARMLESS_TOP_ROWS = 10_000;

  /** These keep every value of a group in one buffer. */
  private static final List<String> COLLECTING_AGGREGATES =
      Arrays.asList("CollectList", "CollectSet", "Percentile", "PercentileDisc", "Mode", "ListAgg");

  /** Who holds it. The driver's data reaches the executors too. */
  enum Holder {
    DRIVER,
    TASK_MEMORY,
    EXECUTOR
  }

  final String description;

  /** The same in another candidate's plan only if that holds the same rows. */
  final List<Object> key;

  final Holder holder;
  final DoubleSupplier bytes;

  private HeldData(SparkPlan operator, String description, Holder holder, DoubleSupplier bytes) {
    key = Arrays.asList(description, operator.inputSet());
    this.description = description;
    this.holder = holder;
    this.bytes = bytes;
  }

  /**
   * Leaves out the broadcasts that are measured first. Takes what bounds the output of an operator.
   */
  static List<HeldData> in(SparkPlan plan, Function<SparkPlan, SizeBound> bounds) {
    List<HeldData> held = new ArrayList<>();
    Set<SparkPlan> operators = PlanNodes.operators(plan);
    for (SparkPlan join : new ArrayList<>(operators)) {
      if (join instanceof BroadcastHashJoinExec && BroadcastHints.isMeasured(join)) {
        operators.remove(
            PlanNodes.unwrap(PlanNodes.children(join).get(Joins.buildsLeft(join) ? 0 : 1)));
      }
    }
    for (SparkPlan operator : operators) {
      if (!PlanNodes.isComet(operator)) {
        add(operator, index -> bounds.apply(PlanNodes.children(operator).get(index)), held);
      }
    }
    // The set has no order, and the reason should be the same on every run.
    held.sort(comparing(data -> data.description));
    return held;
  }

  /** Whether AQE may turn it into a broadcast that is larger than any heap holds. */
  static boolean mayBecomeLargeBroadcast(SparkPlan join) {
    return join instanceof SortMergeJoinExec
        && AqeBroadcastPredictor.threshold(join.conf()) > HARMLESS_BROADCAST_BYTES
        && !BroadcastHints.isMerged(join);
  }

  private static void add(SparkPlan operator, IntFunction<SizeBound> inputs, List<HeldData> held) {
    if (operator instanceof BroadcastExchangeExec) {
      held.add(new HeldData(operator, "a broadcast", Holder.DRIVER, () -> inputs.apply(0).bytes()));
    } else if (operator instanceof ShuffledHashJoinExec) {
      // The whole side, because nothing says that its keys are spread over the tasks.
      held.add(
          new HeldData(
              operator,
              "the table of a hash join",
              Holder.TASK_MEMORY,
              () -> inputs.apply(Joins.buildsLeft(operator) ? 0 : 1).bytes()));
    } else if (mayBecomeLargeBroadcast(operator)) {
      held.add(
          new HeldData(
              operator,
              "a broadcast that AQE may add",
              Holder.DRIVER,
              () ->
                  Math.min(
                      AqeBroadcastPredictor.threshold(operator.conf()),
                      Math.min(inputs.apply(0).bytes(), inputs.apply(1).bytes()))));
    } else if (operator instanceof TakeOrderedAndProjectExec
        && ((TakeOrderedAndProjectExec) operator).limit() > HARMLESS_TOP_ROWS) {
      held.add(
          new HeldData(
              operator,
              "the rows of ORDER BY with a large LIMIT",
              Holder.DRIVER,
              () -> inputs.apply(0).limit(((TakeOrderedAndProjectExec) operator).limit()).bytes()));
    }
    for (AggregateExpression aggregate : collectingAggregates(operator)) {
      // One group may have all the rows. The step that reads them answers for the later ones.
      boolean readsRows =
          Arrays.asList("Partial", "Complete").contains(aggregate.mode().toString());
      List<Expression> value =
          SparkMethod.CHILDREN.list(aggregate.aggregateFunction(), Expression.class).subList(0, 1);
      held.add(
          new HeldData(
              operator,
              "the values of " + ScalaReflection.className(aggregate.aggregateFunction()),
              Holder.EXECUTOR,
              () -> readsRows ? inputs.apply(0).bytesOf(value) : 0));
    }
  }

  private static List<AggregateExpression> collectingAggregates(SparkPlan operator) {
    return SparkMethod.EXPRESSIONS.list(operator, Expression.class).stream()
        .flatMap(each -> OptimizedPlan.flatten(each).stream())
        .filter(AggregateExpression.class::isInstance)
        .map(AggregateExpression.class::cast)
        .filter(
            each ->
                COLLECTING_AGGREGATES.contains(ScalaReflection.className(each.aggregateFunction())))
        .collect(toList());
  }
}
