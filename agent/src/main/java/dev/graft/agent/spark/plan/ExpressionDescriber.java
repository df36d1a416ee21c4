package dev.graft.agent.spark.plan;

import static java.util.Collections.emptyList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.api.Expression;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;

/** Describes Spark's expressions. */
final class ExpressionDescriber {
  private ExpressionDescriber() {}

  /** What an operator computes for each row, which leaves out the columns that it passes on. */
  static List<Expression> evaluatedBy(SparkPlan operator) {
    List<Expression> evaluated = new ArrayList<>();
    if (operator instanceof Exchange) {
      return evaluated;
    }
    SparkMethod listed =
        operator instanceof FileSourceScanExec ? SparkMethod.DATA_FILTERS : SparkMethod.EXPRESSIONS;
    for (org.apache.spark.sql.catalyst.expressions.Expression each : list(operator, listed)) {
      if (!(each instanceof Attribute)) {
        evaluated.add(describe(each));
      }
    }
    return evaluated;
  }

  static Expression describe(org.apache.spark.sql.catalyst.expressions.Expression expression) {
    if (expression instanceof AggregateExpression) {
      return aggregate((AggregateExpression) expression);
    }
    if (expression instanceof Alias
        || expression instanceof SortOrder
        || expression instanceof WindowExpression) {
      // These only label their first child.
      return describe(list(expression, SparkMethod.CHILDREN).get(0));
    }
    List<Expression> arguments = new ArrayList<>();
    list(expression, SparkMethod.CHILDREN).forEach(child -> arguments.add(describe(child)));
    // Not its node name, which may be the name of a user's function.
    return Expression.of(
        ScalaReflection.className(expression),
        ValueTypes.classify(expression.dataType()),
        arguments);
  }

  /** A step that merges partial results still lists its function's arguments, but skips them. */
  private static Expression aggregate(AggregateExpression aggregate) {
    Expression function = describe(aggregate.aggregateFunction());
    String mode = aggregate.mode().toString();
    if (mode.equals("Partial") || mode.equals("Complete")) {
      return function;
    }
    List<Expression> buffer = new ArrayList<>();
    buffer.add(Expression.of("AttributeReference", function.type(), emptyList()));
    return Expression.of(function.name(), function.type(), buffer);
  }

  private static List<org.apache.spark.sql.catalyst.expressions.Expression> list(
      Object owner, SparkMethod method) {
    return method.list(owner, org.apache.spark.sql.catalyst.expressions.Expression.class);
  }
}
