package dev.graft.agent.spark.size;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.ValueTypes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.unsafe.types.UTF8String;

/** The most rows that an operator can put out, and the most uncompressed bytes in each column. */
public final class SizeBound {
  static final double UNBOUNDED = Double.POSITIVE_INFINITY;

  /** A row's null bits, and its entry in a hash table or a buffer. */
  private static final double BYTES_PER_ROW = 24;

  /** A value's slot in Spark's row, and the padding of what lies outside the slot. */
  private static final double BYTES_PER_VALUE = 16;

  /** The longest that a number, a date or a hash can be as text. */
  private static final double LONGEST_SCALAR_TEXT = 128;

  private static final List<String> HASHES = Arrays.asList("Md5", "Sha1", "Sha2");

  /** These return no more bytes than their arguments have together. */
  private static final List<String> NOT_GROWING =
      Arrays.asList(
          "Substring",
          "StringTrim",
          "StringTrimLeft",
          "StringTrimRight",
          "Concat",
          "Coalesce",
          "If",
          "CaseWhen",
          "GetStructField",
          "CreateNamedStruct",
          "CreateArray",
          "KnownNotNull");

  final double rows;
  private final List<Attribute> columns;
  private final Map<ExprId, Double> bytes = new HashMap<>();

  /** Takes the bytes that all values of a column have together. It is not asked of fixed widths. */
  SizeBound(double rows, List<Attribute> columns, ToDoubleFunction<Attribute> variableBytes) {
    this.rows = rows;
    this.columns = columns;
    for (Attribute column : columns) {
      if (!ValueTypes.hasFixedWidth(column.dataType())) {
        bytes.put(column.exprId(), variableBytes.applyAsDouble(column));
      }
    }
  }

  /** The most bytes of all rows, as Spark holds them. */
  public double bytes() {
    return bytesOf(columns);
  }

  /** The most bytes of rows that hold these expressions of the operator's columns. */
  public double bytesOf(List<? extends Expression> expressions) {
    return rows * BYTES_PER_ROW + expressions.stream().mapToDouble(this::bytesWithSlots).sum();
  }

  /** The rows that are kept may be the longest ones, so the columns' bytes stay. */
  public SizeBound limit(double mostRows) {
    return new SizeBound(Math.min(rows, mostRows), columns, this::variableBytes);
  }

  /** For rows that were counted: they are taken to be as long as the others. */
  public SizeBound scaledTo(double mostRows) {
    double share = Double.isFinite(rows) ? Math.min(1, mostRows / Math.max(1, rows)) : 1;
    return new SizeBound(
        Math.min(rows, mostRows), columns, column -> share * variableBytes(column));
  }

  /** The bytes of all values of an expression, beyond their slots. */
  public double variableBytes(Expression expression) {
    if (ValueTypes.hasFixedWidth(expression.dataType())) {
      return 0;
    }
    if (expression instanceof Attribute) {
      return bytes.getOrDefault(((Attribute) expression).exprId(), UNBOUNDED);
    }
    if (expression instanceof Literal) {
      Object value = ((Literal) expression).value();
      return value == null
          ? 0
          : value instanceof UTF8String ? rows * ((UTF8String) value).numBytes() : UNBOUNDED;
    }
    String name = ScalaReflection.className(expression);
    List<Expression> arguments = SparkMethod.CHILDREN.list(expression, Expression.class);
    if (HASHES.contains(name)
        || (expression instanceof Cast && ValueTypes.hasFixedWidth(arguments.get(0).dataType()))) {
      return rows * LONGEST_SCALAR_TEXT;
    }
    if (expression instanceof Alias) {
      return variableBytes(arguments.get(0));
    }
    return NOT_GROWING.contains(name)
        ? arguments.stream().mapToDouble(this::bytesWithSlots).sum()
        : UNBOUNDED;
  }

  private double bytesWithSlots(Expression expression) {
    return rows * BYTES_PER_VALUE + variableBytes(expression);
  }
}
