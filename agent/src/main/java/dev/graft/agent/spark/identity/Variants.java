package dev.graft.agent.spark.identity;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullOrdering;
import org.apache.spark.sql.catalyst.expressions.SortDirection;
import org.apache.spark.sql.types.DataType;

/**
 * What tells apart two queries with one fingerprint, as far as their answers could go wrong apart.
 */
final class Variants {
  /**
   * What a nightly query changes: dates and times from 2000 to 2037, as text or as a number, and
   * ids. The engines' calendars agree in those years.
   */
  private static final Pattern NIGHTLY =
      Pattern.compile(
          "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"
              + "|(?<![\\d.])20([0-2]\\d|3[0-7])[-/.]?(0[1-9]|1[0-2])([-/.]?[0-3]\\d([ T]?[0-2]\\d(:?[0-5]\\d){0,2}(\\.\\d+)?)?)?(?!\\d)"
              + "|(?<![\\d.])1\\d{9}(\\d{3}){0,2}(?!\\d)");

  private static final List<Class<?>> OPTIONS =
      Arrays.asList(
          Boolean.class,
          Character.class,
          scala.Enumeration.Value.class,
          scala.collection.Map.class,
          DataType.class,
          SortDirection.class,
          NullOrdering.class);

  private Variants() {}

  static String textOf(Literal literal) {
    return NIGHTLY.matcher(literal.toString()).replaceAll("#") + " " + literal.dataType();
  }

  /**
   * Such as whether it fails on an error, which is all that tells {@code try_element_at} from
   * {@code element_at}.
   */
  static String optionsOf(Expression node) {
    StringBuilder options = new StringBuilder();
    for (int index = 0; index < node.productArity(); index++) {
      Object field = node.productElement(index);
      if (OPTIONS.stream().anyMatch(type -> type.isInstance(field))) {
        options.append(' ').append(field);
      }
    }
    return options.toString();
  }

  /** Spark draws a new seed for each query that names none. */
  static boolean isSeeded(Expression node) {
    return node instanceof ExpressionWithRandomSeed;
  }
}
