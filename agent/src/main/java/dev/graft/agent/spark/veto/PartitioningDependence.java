package dev.graft.agent.spark.veto;

import static java.util.Collections.singletonList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.DeserializeToObject;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Finds what makes a result depend on which partition a row is in, or where in it. The engines
 * place rows differently, so two actions that got different candidates would disagree.
 */
public final class PartitioningDependence {
  /** By name, because some are in only one Spark. */
  private static final List<String> OPERATORS =
      Arrays.asList(
          "Sample",
          "MapPartitions",
          "MapPartitionsInR",
          "MapPartitionsInRWithArrow",
          "MapInPandas",
          "MapInArrow",
          "PythonMapInArrow",
          "ScriptTransformation",
          "AttachDistributedSequence");

  /** MERGE numbers its rows to find one that matches twice. The number never leaves the query. */
  private static final String MERGE_ROW_ID = "__row_id";

  private PartitioningDependence() {}

  static Optional<String> find(OptimizedPlan plan, Optional<ResultUse> knownUse) {
    // Dataset.rdd plans such a query before it asks for the RDD.
    Optional<ResultUse> use =
        plan.roots.get(0) instanceof DeserializeToObject ? Optional.of(ResultUse.RDD) : knownUse;
    if (use.isPresent()) {
      return Optional.of(
          use.get().description + ", and what reads it may depend on its partitioning");
    }
    Optional<String> operator = plan.findOperator(OPERATORS);
    return (operator.isPresent() ? operator : nondeterministicExpression(plan))
        .map(name -> name + " depends on the partitioning");
  }

  /** Spark marks seeded random numbers and generated ids as nondeterministic. */
  private static Optional<String> nondeterministicExpression(OptimizedPlan plan) {
    Set<Expression> mergeRowIds = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Expression each : plan.expressions) {
      if (each instanceof Alias
          && ((Alias) each).name().equals(MERGE_ROW_ID)
          && plan.findOperator(singletonList("MergeRows")).isPresent()) {
        mergeRowIds.add(((Alias) each).child());
      } else if (isSourceOfNondeterminism(each) && !mergeRowIds.contains(each)) {
        return Optional.of(ScalaReflection.className(each));
      }
    }
    return Optional.empty();
  }

  public static boolean seesPartitions(LogicalPlan operator) {
    return OPERATORS.contains(ScalaReflection.className(operator));
  }

  public static boolean isSourceOfNondeterminism(Expression expression) {
    return !expression.deterministic()
        && !(expression instanceof SubqueryExpression)
        && SparkMethod.CHILDREN.list(expression, Expression.class).stream()
            .allMatch(child -> child.deterministic());
  }
}
