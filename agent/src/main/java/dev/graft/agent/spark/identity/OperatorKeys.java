package dev.graft.agent.spark.identity;

import static java.util.stream.Collectors.joining;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.Joins;
import dev.graft.agent.spark.plan.PlanNodes;
import java.util.IdentityHashMap;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/**
 * Names an operator by the rows that it puts out. The key is the same on either engine, with any
 * join algorithm, before and after AQE, and in the next run. Two operators that differ only in
 * their literals, or in their tables' names, share a key.
 */
public final class OperatorKeys {
  private final IdentityHashMap<SparkPlan, Integer> known = new IdentityHashMap<>();

  /** It is empty for an operator that is not measured, because its rows follow from its inputs'. */
  public Optional<String> of(SparkPlan node) {
    if (node instanceof ShuffleExchangeLike) {
      return Optional.of(Integer.toHexString(mix(rows(node), "shuffle")));
    }
    return stepOf(node).map(any -> Integer.toHexString(rows(node)));
  }

  private int rows(SparkPlan plan) {
    SparkPlan node = PlanNodes.unwrapStage(plan);
    Integer key = known.get(node);
    if (key == null) {
      // Each once, so that a union of more days has the same key.
      key =
          PlanNodes.children(node).stream()
              .map(this::rows)
              .distinct()
              .reduce(OperatorKeys::mix)
              .orElse(0);
      Optional<String> step = stepOf(node);
      key = step.isPresent() ? mix(key, step.get()) : key;
      known.put(node, key);
    }
    return key;
  }

  private static Optional<String> stepOf(SparkPlan node) {
    SparkPlan operator = PlanNodes.original(node);
    if (PlanNodes.children(node).isEmpty()) {
      return Optional.of("source " + names(SparkMethod.OUTPUT.call(node)));
    }
    if (operator instanceof FilterExec) {
      return Optional.of("filter " + names(((FilterExec) operator).condition().references()));
    }
    if (operator instanceof BaseJoinExec) {
      return Optional.of("join " + Joins.type((BaseJoinExec) operator));
    }
    if (operator instanceof BaseAggregateExec) {
      return Optional.of(
          "aggregate " + SparkMethod.GROUPING_EXPRESSIONS.list(operator, Object.class).size());
    }
    return Optional.of(operator)
        .filter(each -> each instanceof GenerateExec || each instanceof ExpandExec)
        .map(PlanNodes::name);
  }

  /** Spark names a computed column after its expression, literals included. */
  private static String names(Object attributes) {
    return ScalaReflection.list(attributes, Attribute.class).stream()
        .map(Attribute::name)
        .filter(name -> name.indexOf('(') < 0)
        .sorted()
        .collect(joining(","));
  }

  private static int mix(int key, Object value) {
    return Murmur3_x86_32.hashInt(value.hashCode(), key);
  }
}
