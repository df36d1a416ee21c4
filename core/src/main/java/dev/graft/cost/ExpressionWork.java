package dev.graft.cost;

import dev.graft.api.Expression;
import dev.graft.api.ValueType;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

  /** There are only so many classes of expression, and matching a pattern is slow. */
  private static final Map<String, Optional<Work>> FAMILY_BY_NAME = new ConcurrentHashMap<>();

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
    Optional<Work> byName =
        FAMILY_BY_NAME.computeIfAbsent(expression.name(), ExpressionWork::family);
    if (byName.isPresent()) {
      return byName.get();
    }
    if (touches(expression, ValueType.WIDE_DECIMAL)) {
      return Work.DECIMAL_EXPRESSION;
    }
    return touches(expression, ValueType.TEXT) || touches(expression, ValueType.NESTED)
        ? Work.TEXT_EXPRESSION
        : Work.EXPRESSION;
  }

  private static Optional<Work> family(String name) {
    if (COSTLY.matcher(name).find()) {
      return Optional.of(Work.COSTLY_EXPRESSION);
    }
    return TYPE_BLIND.matcher(name).matches() ? Optional.of(Work.EXPRESSION) : Optional.empty();
  }

  static void addCostly(Expression expression, Set<String> names) {
    if (!expression.arguments().isEmpty() && family(expression) == Work.COSTLY_EXPRESSION) {
      names.add(expression.name());
    }
    expression.arguments().forEach(argument -> addCostly(argument, names));
  }

  private static boolean touches(Expression expression, ValueType type) {
    for (Expression argument : expression.arguments()) {
      if (argument.type() == type) {
        return true;
      }
    }
    return expression.type() == type;
  }
}
