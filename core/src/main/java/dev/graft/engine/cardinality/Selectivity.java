package dev.graft.engine.cardinality;

import dev.graft.api.Expression;
import dev.graft.api.ValueType;
import java.util.List;

/** The share of rows that a condition keeps, guessed from its shape alone. */
public final class Selectivity {
  private static final double EQUAL_INTEGER = 0.02;
  private static final double EQUAL = 0.15;
  private static final double RANGE = 0.45;
  private static final double PATTERN = 0.1;
  private static final double NULL = 0.05;
  private static final double UNKNOWN = 0.5;

  private Selectivity() {}

  public static double of(Expression condition) {
    List<Expression> arguments = condition.arguments();
    switch (condition.name()) {
      case "And":
        return of(arguments.get(0)) * of(arguments.get(1));
      case "Or":
        return 1 - (1 - of(arguments.get(0))) * (1 - of(arguments.get(1)));
      case "Not":
        return 1 - of(arguments.get(0));
      case "EqualTo":
      case "EqualNullSafe":
        return equal(arguments.get(0));
      case "In":
        return Math.min(UNKNOWN, (arguments.size() - 1) * equal(arguments.get(0)));
      case "LessThan":
      case "LessThanOrEqual":
      case "GreaterThan":
      case "GreaterThanOrEqual":
        return RANGE;
      case "Like":
      case "RLike":
      case "StartsWith":
      case "EndsWith":
      case "Contains":
        return PATTERN;
      case "IsNull":
        return NULL;
      // Spark infers these from joins and other conditions, which are counted where they stand.
      case "IsNotNull":
      case "BloomFilterMightContain":
      case "DynamicPruningExpression":
        return 1;
      default:
        return UNKNOWN;
    }
  }

  private static double equal(Expression value) {
    return value.type() == ValueType.INTEGER || value.type() == ValueType.LONG
        ? EQUAL_INTEGER
        : EQUAL;
  }

  /** Whether it compares a column of 64-bit integers, which tend to be keys, with given values. */
  public static boolean seeksIntegers(Expression filter) {
    List<Expression> arguments = filter.arguments();
    return (filter.name().equals("EqualTo") || filter.name().equals("In"))
        && arguments.get(0).type() == ValueType.LONG
        && arguments.get(0).arguments().isEmpty()
        && arguments.stream().skip(1).allMatch(value -> value.name().equals("Literal"));
  }
}
