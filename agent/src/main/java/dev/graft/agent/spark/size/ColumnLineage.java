package dev.graft.agent.spark.size;

import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.ValueTypes;
import dev.graft.api.Column;
import dev.graft.engine.cardinality.ColumnStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.ColumnStat;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;

/** Follows columns from their tables up the plan, so that joins and groups can be sized by key. */
final class ColumnLineage {
  /** What a value of fixed width takes in Spark's row, as do the row's null bits. */
  private static final double SLOT_BYTES = 8;

  private final Map<ExprId, ColumnStatistics> known = new HashMap<>();

  /** Shared, because a wide plan passes the same columns through many operators. */
  private final Map<ExprId, Column> described = new HashMap<>();

  /** Enters the columns of a leaf. */
  void enter(SparkPlan leaf, double rows, Optional<Statistics> statistics) {
    for (Attribute column : output(leaf)) {
      Optional<ColumnStat> stat =
          statistics.flatMap(all -> ScalaReflection.optional(all.attributeStats().get(column)));
      known.put(
          column.exprId(),
          ColumnStatistics.of(
              stat.flatMap(found -> ScalaReflection.optional(found.avgLen()))
                  .map(length -> ((Long) length).doubleValue())
                  .orElse(ValueTypes.bytes(column.dataType())),
              isInteger(column.dataType()),
              rows,
              stat.flatMap(found -> ScalaReflection.optional(found.distinctCount()))
                  .map(count -> OptionalDouble.of(count.doubleValue()))
                  .orElse(OptionalDouble.empty())));
    }
  }

  /** Enters the columns that an inner operator adds. */
  void derive(SparkPlan node, SparkPlan original, double rows) {
    for (Expression expression : SparkMethod.EXPRESSIONS.list(original, Expression.class)) {
      if (expression instanceof Alias) {
        Alias alias = (Alias) expression;
        trace(alias.child()).ifPresent(facts -> known.putIfAbsent(alias.exprId(), facts));
      }
    }
    for (Attribute column : output(node)) {
      known.computeIfAbsent(column.exprId(), id -> guess(column.dataType(), rows));
    }
  }

  /** Gives the columns of a wrapper the facts of those that it passes on. */
  void rename(SparkPlan inner, SparkPlan outer) {
    if (inner == outer) {
      return;
    }
    List<Attribute> from = output(inner);
    List<Attribute> to = output(outer);
    for (int index = 0; index < Math.min(from.size(), to.size()); index++) {
      known.putIfAbsent(to.get(index).exprId(), facts(from.get(index)));
    }
  }

  /** Shares what was measured of a row among its columns of variable width. */
  void setRowBytes(SparkPlan node, double bytes) {
    List<Attribute> columns = output(node);
    List<Attribute> variable =
        columns.stream()
            .filter(column -> !ValueTypes.hasFixedWidth(column.dataType()))
            .collect(toList());
    double left = bytes - SLOT_BYTES * (1 + columns.size() - variable.size());
    double guessed = variable.stream().mapToDouble(column -> facts(column).bytes()).sum();
    for (Attribute column : variable) {
      double width = Math.max(SLOT_BYTES, left * facts(column).bytes() / Math.max(1, guessed));
      described.put(column.exprId(), Column.of(ValueTypes.classify(column.dataType()), width));
    }
  }

  List<Column> columns(SparkPlan node) {
    return output(node).stream()
        .map(
            column ->
                described.computeIfAbsent(
                    column.exprId(),
                    id -> Column.of(ValueTypes.classify(column.dataType()), facts(column).bytes())))
        .collect(toList());
  }

  /** The facts of the keys that a method of an operator lists. */
  List<ColumnStatistics> facts(Object operator, SparkMethod keys) {
    return keys.list(operator, Expression.class).stream().map(this::facts).collect(toList());
  }

  private ColumnStatistics facts(Expression expression) {
    return trace(expression).orElseGet(() -> guess(expression.dataType(), 1));
  }

  /** A computed value has as many source rows as the largest column that it is made from. */
  private Optional<ColumnStatistics> trace(Expression expression) {
    if (expression instanceof Attribute) {
      return Optional.ofNullable(known.get(((Attribute) expression).exprId()));
    }
    return ScalaReflection.list(expression.references(), Attribute.class).stream()
        .map(column -> facts(column).sourceRows())
        .max(Double::compare)
        .map(rows -> guess(expression.dataType(), rows));
  }

  private static ColumnStatistics guess(DataType type, double rows) {
    return ColumnStatistics.of(
        ValueTypes.bytes(type), isInteger(type), rows, OptionalDouble.empty());
  }

  private static boolean isInteger(DataType type) {
    return type instanceof IntegralType;
  }

  private static List<Attribute> output(SparkPlan node) {
    return SparkMethod.OUTPUT.list(node, Attribute.class);
  }
}
