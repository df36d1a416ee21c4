package dev.graft.agent.spark.tuning;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;

/**
 * The expressions that a switch may move from Spark to Comet. Comet has many more, but some of them
 * differ on rare values, such as times in the far future, or raise errors on rows that Spark skips.
 */
final class CompatibleExpressions {
  private static final List<DataType> FLAT_TYPES =
      Arrays.asList(
          DataTypes.BooleanType,
          DataTypes.StringType,
          DataTypes.BinaryType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType);

  /** Spark evaluates the later arguments of these only for some rows. Comet may for all. */
  private static final List<String> CONDITIONAL = names("And Or If CaseWhen Coalesce");

  /** Under ANSI mode, these raise an error on overflow. */
  private static final List<String> ARITHMETIC =
      names("Add Subtract Multiply UnaryMinus Abs Cast CheckOverflow MakeDecimal");

  private static final List<String> DIVISION = names("Divide IntegralDivide Remainder Pmod");

  private static final List<String> NEVER_FAILING =
      names(
          "AttributeReference Literal Alias SortOrder ScalarSubquery Not IsNull IsNotNull EqualTo EqualNullSafe LessThan LessThanOrEqual GreaterThan GreaterThanOrEqual In InSet"
              + " StartsWith EndsWith Contains Length Substring Concat Empty2Null Year Month DayOfMonth UnscaledValue KnownFloatingPointNormalized NormalizeNaNAndZero BloomFilterMightContain XxHash64"
              + " AggregateExpression Count Sum Min Max Average WindowExpression WindowSpecDefinition SpecifiedWindowFrame CurrentRow$ UnboundedPreceding$ UnboundedFollowing$ Rank DenseRank");

  private CompatibleExpressions() {}

  static boolean isFlat(DataType type) {
    return type instanceof NumericType || FLAT_TYPES.contains(type);
  }

  /**
   * Names the first of an operator's expressions, or of their arguments, that is not one of them.
   */
  static Optional<String> firstOther(SparkPlan operator, List<Expression> expressions) {
    return firstOther(expressions, operator.conf().ansiEnabled(), false);
  }

  /** The same for filters that guard each other. */
  static Optional<String> firstOtherInAnyOrder(SparkPlan operator, List<Expression> filters) {
    return firstOther(filters, operator.conf().ansiEnabled(), true);
  }

  private static Optional<String> firstOther(
      List<Expression> expressions, boolean isAnsi, boolean isGuarded) {
    for (Expression each : expressions) {
      String name = ScalaReflection.className(each);
      List<Expression> arguments = SparkMethod.CHILDREN.list(each, Expression.class);
      Optional<String> other =
          isCompatible(each, name, arguments, isAnsi, isGuarded)
              ? firstOther(arguments, isAnsi, isGuarded || guardsArguments(each, name))
              : Optional.of(name);
      if (other.isPresent()) {
        return other;
      }
    }
    return Optional.empty();
  }

  private static boolean guardsArguments(Expression expression, String name) {
    return CONDITIONAL.contains(name)
        || (expression instanceof AggregateExpression
            && ((AggregateExpression) expression).filter().isDefined());
  }

  private static boolean isCompatible(
      Expression expression,
      String name,
      List<Expression> arguments,
      boolean isAnsi,
      boolean isGuarded) {
    if (CONDITIONAL.contains(name) || NEVER_FAILING.contains(name)) {
      return true;
    }
    if (!arguments.stream().allMatch(argument -> argument.dataType() instanceof NumericType)) {
      return false;
    }
    if (DIVISION.contains(name)) {
      return !isAnsi || isPositiveLiteral(arguments.get(1));
    }
    boolean isUpCast =
        expression instanceof Cast
            && Cast.canUpCast(arguments.get(0).dataType(), expression.dataType());
    return ARITHMETIC.contains(name)
        && expression.dataType() instanceof NumericType
        && (isUpCast || !(isAnsi && isGuarded));
  }

  private static boolean isPositiveLiteral(Expression number) {
    return number instanceof Literal
        && ((Literal) number).value() != null
        && Double.parseDouble(((Literal) number).value().toString()) > 0;
  }

  private static List<String> names(String separatedBySpaces) {
    return Arrays.asList(separatedBySpaces.split(" "));
  }
}
