package dev.graft.agent.spark.verification;

import dev.graft.agent.spark.plan.LogicalPlans;
import dev.graft.agent.spark.plan.ValueTypes;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Where floating-point values cancel, the order of adding them shows far above the last digits. The
 * same sums over terms that cannot cancel tell whether that is what happened.
 */
final class UnsignedSums {
  private UnsignedSums() {}

  /** The plan with no negative term in a floating-point sum or average. */
  static LogicalPlan of(LogicalPlan operator) {
    return (LogicalPlan)
        LogicalPlans.mapInputs(operator, UnsignedSums::of).mapExpressions(UnsignedSums::unsigned);
  }

  private static Expression unsigned(Expression value) {
    Expression rewritten = value.mapChildren(UnsignedSums::unsigned);
    return value instanceof Sum || value instanceof Average
        ? rewritten.mapChildren(UnsignedSums::nonNegative)
        : rewritten;
  }

  /** It gives {@code x + 2|x|}, because {@code |x|} alone would hide a wrong sign. */
  private static Expression nonNegative(Expression term) {
    Expression size = new Abs(term, false);
    return ValueTypes.isFloating(term.dataType()) ? new Add(new Add(term, size), size) : term;
  }
}
