package dev.graft.agent.spark.plan;

import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.SparkMethod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.runtime.BoxedUnit;

/** The operators and expressions of an optimized plan. */
public final class OptimizedPlan {
  public final List<LogicalPlan> operators = new ArrayList<>();
  public final List<Expression> expressions = new ArrayList<>();

  public OptimizedPlan(LogicalPlan root) {
    addRoot(root);
  }

  /** The expression and all below it, without what is inside a subquery. */
  public static List<Expression> flatten(Expression root) {
    List<Expression> all = new ArrayList<>();
    root.foreach(
        each -> {
          all.add(each);
          return BoxedUnit.UNIT;
        });
    return all;
  }

  /** The operators that have no input. */
  public List<LogicalPlan> sources() {
    return operators.stream()
        .filter(each -> SparkMethod.CHILDREN.list(each, LogicalPlan.class).isEmpty())
        .collect(toList());
  }

  private void addRoot(LogicalPlan root) {

    root.foreach(
        operator -> {
          operators.add(operator);
          SparkMethod.EXPRESSIONS.list(operator, Expression.class).forEach(this::addExpression);
          return BoxedUnit.UNIT;
        });
  }

  private void addExpression(Expression root) {
    for (Expression each :
        root instanceof Attribute ? Collections.<Expression>emptyList() : flatten(root)) {
      expressions.add(each);
      if (each instanceof SubqueryExpression) {
        addRoot(((SubqueryExpression) each).plan());
      }
    }
  }
}
