package dev.graft.agent.spark.verification;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.veto.CollectedArrays;
import dev.graft.agent.spark.veto.PartitioningDependence;
import dev.graft.agent.spark.veto.RowOrderDependence;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.BinaryMathExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnaryMathExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;

/** Works out how far an expression is defined from how far its arguments are. */
final class ExpressionDefinedness {
  private static final Pattern APPROXIMATE_AGGREGATE =
      Pattern.compile("HyperLogLog.*|Approx.*|.*(Sketch|Union|Intersection)Agg.*|HistogramNumeric");

  /** These turn a change in the last digit into a jump, or may leave only the last digits. */
  private static final List<String> ROUNDING =
      Arrays.asList("Round", "BRound", "Rint", "Signum", "Remainder", "Pmod", "Subtract");

  /** A map's entries have no order. */
  private static final List<String> UNORDERED =
      Arrays.asList("CollectList", "CollectSet", "MapKeys", "MapValues", "MapEntries");

  /** With the elements in another order, these give the same elements in another order. */
  private static final List<String> KEEPING_ELEMENTS =
      Arrays.asList(
          "Alias",
          "AggregateExpression",
          "WindowExpression",
          "ScalarSubquery",
          "Coalesce",
          "If",
          "CaseWhen",
          "KnownNotNull",
          "CreateNamedStruct",
          "GetStructField",
          "ArrayDistinct",
          "Concat",
          "Flatten",
          "Explode",
          "MapFromEntries",
          "GetMapValue",
          "MapKeys",
          "MapValues",
          "MapEntries",
          "CollectList");

  /** These do the same for a map. Their functions could show the order of an array inside it. */
  private static final List<String> KEEPING_ENTRIES =
      Arrays.asList("ElementAt", "MapConcat", "MapFilter", "TransformKeys", "TransformValues");

  private ExpressionDefinedness() {}

  /** Takes the definedness of its arguments, in order. */
  static Definedness of(Expression expression, List<Definedness> arguments) {
    String name = ScalaReflection.className(expression);
    String orderDependent = RowOrderDependence.orderDependentFunction(expression);
    if (orderDependent != null) {
      return Definedness.undefined(orderDependent + ", which depends on the order of rows,");
    }
    if (PartitioningDependence.isSourceOfNondeterminism(expression)
        || (expression instanceof AggregateFunction
            && APPROXIMATE_AGGREGATE.matcher(name).matches())) {
      return Definedness.undefined(name);
    }
    Definedness result = own(expression, name);
    for (Definedness argument : arguments) {
      result = result.and(passedOn(argument, expression, name));
    }
    return result;
  }

  /** Leaves a value no form that its type cannot have. */
  static Definedness forType(Definedness value, DataType type) {
    if (value.form == Definedness.Form.APPROXIMATE && !isFloating(type)) {
      return value.decided();
    }
    return value.form == Definedness.Form.UNORDERED && !holdsCollection(type)
        ? value.withForm(Definedness.Form.EXACT)
        : value;
  }

  private static Definedness own(Expression expression, String name) {
    if (UNORDERED.contains(name)) {
      return Definedness.UNORDERED;
    }
    boolean isAggregate = expression instanceof AggregateFunction;
    if (isAggregate && (expression instanceof UserDefinedExpression || name.contains("Typed"))) {
      return Definedness.doubtful("a user's aggregate may depend on the order of rows");
    }
    boolean mayRound =
        (isAggregate && !name.equals("Min") && !name.equals("Max"))
            || expression instanceof UnaryMathExpression
            || expression instanceof BinaryMathExpression;
    return mayRound && isFloating(expression.dataType())
        ? Definedness.APPROXIMATE
        : Definedness.EXACT;
  }

  private static Definedness passedOn(Definedness argument, Expression expression, String name) {
    switch (argument.form) {
      case UNORDERED:
        if (CollectedArrays.ignoresOrder(expression)) {
          return argument.withForm(Definedness.Form.EXACT);
        }
        return KEEPING_ELEMENTS.contains(name)
                || (KEEPING_ENTRIES.contains(name) && takesFlatMap(expression))
            ? forType(argument, expression.dataType())
            : argument.decided();
      case APPROXIMATE:
        // A window's specification has no type.
        return ROUNDING.contains(name) || name.equals("WindowSpecDefinition")
            ? argument.decided()
            : forType(argument, expression.dataType());
      case EXACT:
        break;
    }
    return argument;
  }

  private static boolean takesFlatMap(Expression expression) {
    DataType type = SparkMethod.CHILDREN.list(expression, Expression.class).get(0).dataType();
    return type instanceof MapType
        && !holdsCollection(((MapType) type).keyType())
        && !holdsCollection(((MapType) type).valueType());
  }

  private static boolean holdsCollection(DataType type) {
    return type.existsRecursively(part -> part instanceof ArrayType || part instanceof MapType);
  }

  static boolean isFloating(DataType type) {
    return type instanceof DoubleType || type instanceof FloatType;
  }
}
