package dev.graft.agent.spark.verification;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.types.DoubleType;

/**
 * A tie under a limit, or a rounded floating-point result, can make two right answers differ. The
 * results before the limit and before the rounding tell whether that is what happened.
 */
final class EarlierResults {
  /** Each is another pair of runs. */
  private static final int MAX_AGGREGATES = 3;

  private EarlierResults() {}

  /** Each function cuts one such result out of the plan, or out of the same plan with hints. */
  static List<UnaryOperator<LogicalPlan>> of(LogicalPlan rows) {
    List<UnaryOperator<LogicalPlan>> parts = new ArrayList<>();
    if (rows.maxRows().isDefined()
        && !(rows instanceof Sort)
        && DefinedColumns.sortBelow(rows).isPresent()) {
      parts.add(EarlierResults::withoutLimit);
    }
    for (int index = 0;
        index < Math.min(MAX_AGGREGATES, floatingAggregates(rows).size());
        index++) {
      int position = index;
      parts.add(
          plan ->
              (LogicalPlan)
                  floatingAggregates(plan).get(position).mapExpressions(EarlierResults::unrounded));
    }
    return parts;
  }

  private static LogicalPlan withoutLimit(LogicalPlan operator) {
    if (operator instanceof Project) {
      return operator.mapChildren(EarlierResults::withoutLimit);
    }
    LogicalPlan child = SparkMethod.CHILDREN.list(operator, LogicalPlan.class).get(0);
    return operator instanceof Sort ? child : withoutLimit(child);
  }

  private static List<LogicalPlan> floatingAggregates(LogicalPlan root) {
    List<LogicalPlan> found = new ArrayList<>();
    if (root instanceof Aggregate
        && SparkMethod.EXPRESSIONS.list(root, Expression.class).stream()
            .anyMatch(each -> floatingFunctionIn(each).isPresent())) {
      found.add(root);
    }
    SparkMethod.CHILDREN
        .list(root, LogicalPlan.class)
        .forEach(child -> found.addAll(floatingAggregates(child)));
    return found;
  }

  private static Expression unrounded(Expression column) {
    return floatingFunctionIn(column)
        .filter(any -> column instanceof Alias)
        .map(function -> column.mapChildren(child -> function))
        .orElse(column);
  }

  private static Optional<Expression> floatingFunctionIn(Expression column) {
    return ScalaReflection.optional(
        column.find(
            each -> each instanceof AggregateExpression && each.dataType() instanceof DoubleType));
  }
}
