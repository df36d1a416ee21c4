package dev.graft.cost;

import dev.graft.api.Expression;
import dev.graft.api.ValueType;
import java.util.regex.Pattern;

/** Sorts expressions into families that cost about the same. */
final class ExpressionWork {
  private static final Pattern COSTLY =
      Pattern.compile(
          "Like|RegExp|Json|Xml|Csv|UDF|UDAF|Aggregator|Lambda|StringSplit|DateFormat|Unix[Tt]ime|GetTimestamp"
              + "|Md5|Sha|Percentile|Collect");

  /** They read a null flag or a field's offset, whatever the type of the value. */
  private static final Pattern TYPE_BLIND =
      Pattern.compile("IsNull|IsNotNull|Count|GetStructField|KnownNotNull");

  /** Long division of decimals, against their other arithmetic. */
  private static final double DECIMAL_DIVISION = 4;

  private ExpressionWork() {}

  static void itemize(Expression expression, double rows, Bill bill) {
    // A column or a literal is read, not computed.
    if (expression.arguments().isEmpty()) {
      return;
    }
    Work family = family(expression);
    boolean divides = family == Work.DECIMAL_EXPRESSION && expression.name().equals("Divide");
    bill.addExpression(expression.name(), family, divides ? rows * DECIMAL_DIVISION : rows);
    for (Expression argument : expression.arguments()) {
      itemize(argument, rows, bill);
    }
  }

  private static Work family(Expression expression) {
    if (COSTLY.matcher(expression.name()).find()) {
      return Work.COSTLY_EXPRESSION;
    }
    if (TYPE_BLIND.matcher(expression.name()).matches()) {
      return Work.EXPRESSION;
    }
    if (touches(expression, ValueType.WIDE_DECIMAL)) {
      return Work.DECIMAL_EXPRESSION;
    }
    return touches(expression, ValueType.TEXT) || touches(expression, ValueType.NESTED)
        ? Work.TEXT_EXPRESSION
        : Work.EXPRESSION;
  }

  private static boolean touches(Expression expression, ValueType type) {
    return expression.type() == type
        || expression.arguments().stream().anyMatch(argument -> argument.type() == type);
  }
}
