package dev.graft.agent.spark.verification;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.plan.OptimizedPlan;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.TextBasedFileFormat;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Names a result's columns in a verdict. Spark also names columns after literals, after the values
 * of a pivot and after the keys in JSON. Those are given by their position alone.
 */
final class ColumnNames {
  private static final Pattern IDENTIFIER = Pattern.compile("[\\p{L}_][\\p{L}\\d_]{0,63}");

  private final OptimizedPlan query;

  /** Takes the analyzed plan, in which nothing is folded away or hidden behind a cache. */
  ColumnNames(LogicalPlan analyzed) {
    query = new OptimizedPlan(analyzed);
  }

  String of(int position, Attribute column) {
    String name = column.name();
    boolean isHarmless =
        IDENTIFIER.matcher(name).matches() && !mayBeLiteral(name) && !mayBeInferred(name);
    return "column " + (position + 1) + (isHarmless ? " (" + name + ")" : "");
  }

  private boolean mayBeLiteral(String name) {
    return query.expressions.stream()
        .anyMatch(
            each ->
                ScalaReflection.className(each).equals("PivotFirst")
                    || (each instanceof Literal && (name + "_").startsWith(each + "_")));
  }

  private boolean mayBeInferred(String name) {
    return query.sources().stream()
        .filter(source -> !hasDeclaredSchema(source))
        .anyMatch(source -> source.schema().json().contains('"' + name + '"'));
  }

  private static boolean hasDeclaredSchema(LogicalPlan source) {
    if (source instanceof LogicalRelation) {
      Object relation = ((LogicalRelation) source).relation();
      return relation instanceof HadoopFsRelation
          && !(((HadoopFsRelation) relation).fileFormat() instanceof TextBasedFileFormat);
    }
    return source instanceof DataSourceV2Relation
        ? ((DataSourceV2Relation) source).catalog().isDefined()
        : source instanceof Range
            || source instanceof HiveTableRelation
            || source instanceof CTERelationRef;
  }
}
