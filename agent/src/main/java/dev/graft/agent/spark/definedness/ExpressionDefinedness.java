package dev.graft.agent.spark.definedness;

import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.ValueTypes;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.BinaryMathExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnaryMathExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;

/** Works out how far an expression is defined from how far its arguments are. */
final class ExpressionDefinedness {
  private static final Pattern APPROXIMATE_AGGREGATE =
      Pattern.compile("HyperLogLog.*|Approx.*|.*(Sketch|Union|Intersection)Agg.*|HistogramNumeric");

  /** These turn a change in the last digit into a jump, or may leave only the last digits. */
  private static final List<String> ROUNDING =
      Arrays.asList("Round", "BRound", "Rint", "Signum", "Remainder", "Pmod", "Subtract");

  /** A map's entries have no order. */
  private static final List<String> OF_MAPS = Arrays.asList("MapKeys", "MapValues", "MapEntries");

  private static final List<String> IGNORING_ORDER =
      Arrays.asList(
          "Size", "SortArray", "ArrayContains", "ArrayMax", "ArrayMin", "IsNull", "IsNotNull");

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

  /** Leaves a value no form that its type cannot have. */
  static Definedness forType(Definedness value, DataType type) {
    if (value.form == Definedness.Form.APPROXIMATE && !ValueTypes.isFloating(type)) {
      return value.decided();
    }
    return value.form == Definedness.Form.UNORDERED && !holdsCollection(type)
        ? value.withoutForm()
        : value;
  }

  /** What an expression adds by itself, unless it is one of the {@link OpenOperations}. */
  static Definedness own(Expression expression, String name) {
    if (expression instanceof Collect || OF_MAPS.contains(name)) {
      return Definedness.unordered(expression instanceof Collect ? name : "");
    }
    boolean isAggregate = expression instanceof AggregateFunction;
    if (isAggregate && APPROXIMATE_AGGREGATE.matcher(name).matches()) {
      return Definedness.undefined(name);
    }
    if (isAggregate && (expression instanceof UserDefinedExpression || name.contains("Typed"))) {
      return Definedness.doubtful("a user's aggregate may depend on the order of rows");
    }
    boolean mayRound =
        (isAggregate && !name.equals("Min") && !name.equals("Max"))
            || expression instanceof UnaryMathExpression
            || expression instanceof BinaryMathExpression;
    return mayRound && ValueTypes.isFloating(expression.dataType())
        ? Definedness.APPROXIMATE
        : Definedness.EXACT;
  }

  /** What it keeps of one argument's. */
  static Definedness passedOn(Definedness argument, Expression expression, String name) {
    switch (argument.form) {
      case UNORDERED:
        if (ignoresOrder(expression, name)) {
          return argument.withoutForm();
        }
        return (KEEPING_ELEMENTS.contains(name) && !keepsLastOfEqualKeys(name))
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

  /**
   * Whether it gives the same for its first argument in any order. An array of arrays does not
   * count.
   */
  private static boolean ignoresOrder(Expression expression, String name) {
    if (!IGNORING_ORDER.contains(name)) {
      return false;
    }
    DataType type = SparkMethod.CHILDREN.list(expression, Expression.class).get(0).dataType();
    return type instanceof MapType
        || (type instanceof ArrayType
            && !((ArrayType) type).elementType().existsRecursively(ArrayType.class::isInstance));
  }

  private static boolean keepsLastOfEqualKeys(String name) {
    return name.equals("MapFromEntries")
        && SQLConf.get().getConfString("spark.sql.mapKeyDedupPolicy").equalsIgnoreCase("LAST_WIN");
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
}
