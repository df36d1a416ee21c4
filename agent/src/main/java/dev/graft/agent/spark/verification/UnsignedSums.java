package dev.graft.agent.spark.verification;

import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DoubleType;

/**
 * Where floating-point values cancel, the order of adding them shows far above the last digits. The
 * same sums without the signs tell whether that is what happened.
 */
final class UnsignedSums {
  private UnsignedSums() {}

  /** The plan with {@code abs} in each floating-point sum and average that lacks it. */
  static LogicalPlan of(LogicalPlan operator) {
    return (LogicalPlan)
        operator.mapChildren(UnsignedSums::of).mapExpressions(UnsignedSums::unsigned);
  }

  private static Expression unsigned(Expression value) {
    return (value instanceof Sum || value instanceof Average)
            && value.dataType() instanceof DoubleType
        ? value.mapChildren(UnsignedSums::absolute)
        : value.mapChildren(UnsignedSums::unsigned);
  }

  private static Expression absolute(Expression term) {
    return term instanceof Abs ? term : new Abs(term, false);
  }
}
