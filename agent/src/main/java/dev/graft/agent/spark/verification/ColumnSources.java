package dev.graft.agent.spark.verification;

import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.OptimizedPlan;
import dev.graft.agent.spark.plan.PlanNodes;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/** Finds the operators and expressions of Comet that feed some columns of a plan. */
final class ColumnSources {
  private static final int MAX_NAMES = 30;
  private static final List<String> LABELS =
      Arrays.asList("Alias", "AttributeReference", "Literal", "AggregateExpression", "IsNotNull");

  private final Set<ExprId> needed = new HashSet<>();
  private final Set<String> operators = new LinkedHashSet<>();
  private final Set<String> expressions = new LinkedHashSet<>();

  private ColumnSources() {}

  /** Their class names, which hold nothing of the data. */
  static List<String> of(SparkPlan plan, List<Attribute> columns) {
    ColumnSources sources = new ColumnSources();
    columns.forEach(column -> sources.needed.add(column.exprId()));
    sources.visit(plan);
    return Stream.concat(sources.operators.stream(), sources.expressions.stream())
        .limit(MAX_NAMES)
        .collect(toList());
  }

  private void visit(SparkPlan plan) {
    SparkPlan node = PlanNodes.unwrapStage(plan);
    SparkPlan operator = PlanNodes.original(node);
    List<SparkPlan> children = PlanNodes.children(node);
    needByPosition(plan, node);
    if (operator instanceof UnionExec) {
      children.forEach(child -> needByPosition(node, child));
    }
    AttributeSet inputs = node.inputSet();
    boolean makesColumn =
        output(node).stream()
            .anyMatch(column -> needed.contains(column.exprId()) && !inputs.contains(column));
    // These decide the rows, and so feed every column.
    boolean feedsAll =
        operator instanceof FilterExec
            || operator instanceof BaseJoinExec
            || (makesColumn
                && !children.isEmpty()
                && !(operator instanceof ProjectExec || operator instanceof BaseAggregateExec));
    List<Expression> own = SparkMethod.EXPRESSIONS.list(operator, Expression.class);
    // An aggregate lists its functions before the results that refer to them.
    Collections.reverse(own);
    boolean feeds = makesColumn;
    for (Expression each : own) {
      if (feedsAll || isNeeded(each)) {
        feeds = true;
        need(each, PlanNodes.isComet(node));
      }
    }
    if (feeds && PlanNodes.isComet(node)) {
      operators.add(PlanNodes.name(node));
    }
    children.forEach(this::visit);
  }

  private boolean isNeeded(Expression expression) {
    return (expression instanceof Alias && needed.contains(((Alias) expression).exprId()))
        || (expression instanceof AggregateExpression
            && needed.contains(((AggregateExpression) expression).resultId()));
  }

  private void need(Expression root, boolean isComet) {
    for (Expression each : OptimizedPlan.flatten(root)) {
      String name = ScalaReflection.className(each);
      if (each instanceof Attribute) {
        needed.add(((Attribute) each).exprId());
      } else if (isComet && !LABELS.contains(name)) {
        expressions.add(name);
      }
    }
  }

  private void needByPosition(SparkPlan outer, SparkPlan inner) {
    List<Attribute> from = output(outer);
    List<Attribute> to = output(inner);
    for (int index = 0; index < Math.min(from.size(), to.size()); index++) {
      if (needed.contains(from.get(index).exprId())) {
        needed.add(to.get(index).exprId());
      }
    }
  }

  private static List<Attribute> output(SparkPlan plan) {
    return SparkMethod.OUTPUT.list(plan, Attribute.class);
  }
}
