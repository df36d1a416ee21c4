package dev.graft.agent.spark.size;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.engine.cardinality.RowCounts;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.ArrayRepeat;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Sequence;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.IntegralType;

/** Counts the elements of the arrays and maps that a query spells out or generates. */
final class CollectionSizes {
  private CollectionSizes() {}

  /** Returns 0 for any other expression. Takes the operator that evaluates it. */
  static double of(Expression expression, SparkPlan operator) {
    if (expression instanceof Literal) {
      Object value = ((Literal) expression).value();
      return value instanceof ArrayData
          ? ((ArrayData) value).numElements()
          : value instanceof MapData ? ((MapData) value).numElements() : 0;
    }
    if (expression instanceof ArrayRepeat) {
      return orUsual(typicalValue(((ArrayRepeat) expression).right(), operator));
    }
    if (expression instanceof Sequence) {
      Sequence sequence = (Sequence) expression;
      double step =
          ScalaReflection.optional(sequence.stepOpt())
              // An interval is in other units than the dates that it steps through.
              .map(
                  given ->
                      given.dataType() instanceof IntegralType
                          ? typicalValue(given, operator)
                          : Double.NaN)
              .orElse(1.0);
      return orUsual(
          1
              + Math.abs(
                  (typicalValue(sequence.stop(), operator)
                          - typicalValue(sequence.start(), operator))
                      / step));
    }
    return 0;
  }

  /** It is NaN if nothing is known. */
  private static double typicalValue(Expression number, SparkPlan operator) {
    if (number instanceof Literal && ((Literal) number).value() instanceof Number) {
      return ((Number) ((Literal) number).value()).doubleValue();
    }
    if (number instanceof Attribute) {
      return ParquetStatistics.typicalValue((Attribute) number, operator).orElse(Double.NaN);
    }
    if (number instanceof Cast) {
      return typicalValue(((Cast) number).child(), operator);
    }
    if (number instanceof Add || number instanceof Subtract) {
      List<Expression> terms = SparkMethod.CHILDREN.list(number, Expression.class);
      return typicalValue(terms.get(0), operator)
          + (number instanceof Add ? 1 : -1) * typicalValue(terms.get(1), operator);
    }
    return Double.NaN;
  }

  private static double orUsual(double elements) {
    return Double.isFinite(elements)
        ? RowCounts.bounded(elements)
        : RowCounts.ELEMENTS_PER_COLLECTION;
  }
}
