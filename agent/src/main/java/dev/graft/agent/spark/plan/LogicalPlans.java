package dev.graft.agent.spark.plan;

import dev.graft.agent.spark.SparkMethod;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Tail;

/** Reads and rewrites logical plans in ways that link on every Scala. */
public final class LogicalPlans {
  private LogicalPlans() {}

  public static List<LogicalPlan> children(LogicalPlan operator) {
    return SparkMethod.CHILDREN.list(operator, LogicalPlan.class);
  }

  public static List<Expression> expressions(LogicalPlan operator) {
    return SparkMethod.EXPRESSIONS.list(operator, Expression.class);
  }

  public static List<Attribute> output(LogicalPlan operator) {
    return SparkMethod.OUTPUT.list(operator, Attribute.class);
  }

  public static boolean isLimit(LogicalPlan operator) {
    return operator instanceof GlobalLimit
        || operator instanceof Offset
        || operator instanceof Tail;
  }

  /** Rewrites the inputs of an operator, and the plans of its subqueries. */
  public static LogicalPlan mapInputs(LogicalPlan operator, UnaryOperator<LogicalPlan> rewrite) {
    return (LogicalPlan)
        operator.mapChildren(rewrite::apply).mapExpressions(each -> mapSubqueries(each, rewrite));
  }

  private static Expression mapSubqueries(Expression value, UnaryOperator<LogicalPlan> rewrite) {
    return value instanceof SubqueryExpression
        ? ((SubqueryExpression) value)
            .withNewPlan(rewrite.apply(((SubqueryExpression) value).plan()))
        : value.mapChildren(argument -> mapSubqueries(argument, rewrite));
  }
}
