package dev.graft.agent.spark.verification;

import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.veto.PartitioningDependence;
import dev.graft.agent.spark.veto.RowOrderDependence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Tail;
import org.apache.spark.sql.catalyst.plans.logical.TypedFilter;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/** Follows an optimized plan from its sources up, to find which parts of its answer SQL defines. */
final class DefinedColumns {
  private static final Definedness TIED =
      Definedness.doubtful("rows that tie under ORDER BY may be cut off by its LIMIT");

  private final Map<ExprId, Definedness> columns = new HashMap<>();
  private Definedness rows = Definedness.EXACT;

  DefinedColumns(LogicalPlan plan) {
    visit(plan);
  }

  /** How far it is defined which rows there are. */
  Definedness rows() {
    return rows;
  }

  Definedness column(Attribute column) {
    return columns.getOrDefault(column.exprId(), Definedness.EXACT).and(rows);
  }

  /** The sort that decides which rows a limit keeps. */
  static Optional<Sort> sortBelow(LogicalPlan operator) {
    if (operator instanceof Sort) {
      return Optional.of((Sort) operator);
    }
    return operator instanceof Project || operator instanceof LocalLimit || isLimit(operator)
        ? sortBelow(children(operator).get(0))
        : Optional.empty();
  }

  private void visit(LogicalPlan operator) {
    List<LogicalPlan> children = children(operator);
    children.forEach(this::visit);
    if (RowOrderDependence.isUnorderedLimit(operator)) {
      rows = rows.and(Definedness.undefined("a limit or offset with no ORDER BY"));
    } else if (RowOrderDependence.handsOutGroups(operator)
        || PartitioningDependence.seesPartitions(operator)) {
      rows = rows.and(Definedness.undefined(ScalaReflection.className(operator)));
    } else if (isLimit(operator)) {
      sortBelow(operator).ifPresent(sort -> cut(operator, expressions(sort), TIED));
    } else if (operator instanceof Filter || operator instanceof Join) {
      if (children.get(0) instanceof Window) {
        cutByRowNumber(operator, (Window) children.get(0));
      }
      decideRows(expressions(operator));
    } else if (operator instanceof Union) {
      children.forEach(child -> setByPosition(operator, output(child)));
    } else if (operator instanceof Expand) {
      list(operator, "projections", Object.class)
          .forEach(
              projection ->
                  setByPosition(operator, ScalaReflection.list(projection, Expression.class)));
    } else if (!children.isEmpty()) {
      compute(operator);
    }
  }

  private void compute(LogicalPlan operator) {
    if (operator instanceof Aggregate) {
      decideRows(list(operator, "groupingExpressions", Expression.class));
    }
    Set<Attribute> unexplained = new HashSet<>(output(operator));
    unexplained.removeIf(operator.inputSet()::contains);
    Definedness all = Definedness.EXACT;
    for (Expression each : expressions(operator)) {
      Definedness value = of(each);
      all = all.and(value);
      if (each instanceof Alias) {
        set(((Alias) each).toAttribute(), value);
        unexplained.remove(((Alias) each).toAttribute());
      }
    }
    for (Attribute column : unexplained) {
      set(column, all);
    }
    if (operator instanceof Generate || operator instanceof TypedFilter) {
      rows = rows.and(all.withForm(Definedness.Form.EXACT));
    }
  }

  /** Of the rows that a filter on a row number keeps, the window's keys are defined. */
  private void cutByRowNumber(LogicalPlan filter, Window window) {
    for (Expression each : expressions(window)) {
      if (each instanceof Alias
          && filter.references().contains(((Alias) each).toAttribute())
          && each.exists(RowNumber.class::isInstance)) {
        List<Expression> keys = new ArrayList<>(list(window, "partitionSpec", Expression.class));
        keys.addAll(list(window, "orderSpec", Expression.class));
        cut(window, keys, of(each));
        columns.remove(((Alias) each).exprId());
      }
    }
  }

  /** Which rows are kept is open only among those with equal keys. */
  private void cut(LogicalPlan operator, List<Expression> order, Definedness others) {
    List<Expression> keys =
        order.stream()
            .map(key -> key instanceof SortOrder ? ((SortOrder) key).child() : key)
            .collect(toList());
    decideRows(keys);
    output(operator).stream()
        .filter(column -> keys.stream().noneMatch(column::semanticEquals))
        .forEach(column -> set(column, others));
  }

  private void decideRows(List<Expression> conditions) {
    for (Expression condition : conditions) {
      // A subquery in it changes the field.
      Definedness decided = of(condition).decided();
      rows = rows.and(decided);
    }
  }

  private void setByPosition(LogicalPlan operator, List<? extends Expression> values) {
    List<Attribute> output = output(operator);
    for (int index = 0; index < output.size(); index++) {
      set(output.get(index), of(values.get(index)));
    }
  }

  private void set(Attribute column, Definedness value) {
    columns.merge(
        column.exprId(), ExpressionDefinedness.forType(value, column.dataType()), Definedness::and);
  }

  private Definedness of(Expression expression) {
    if (expression instanceof Attribute) {
      return columns.getOrDefault(((Attribute) expression).exprId(), Definedness.EXACT);
    }
    List<Expression> arguments = SparkMethod.CHILDREN.list(expression, Expression.class);
    if (expression instanceof SubqueryExpression) {
      // Pruning only spares work, and may fail to.
      if (expression instanceof DynamicPruning) {
        return Definedness.EXACT;
      }
      LogicalPlan subquery = ((SubqueryExpression) expression).plan();
      visit(subquery);
      arguments.addAll(output(subquery));
    }
    return ExpressionDefinedness.of(expression, arguments.stream().map(this::of).collect(toList()));
  }

  private static boolean isLimit(LogicalPlan operator) {
    return operator instanceof GlobalLimit
        || operator instanceof Offset
        || operator instanceof Tail;
  }

  private static List<LogicalPlan> children(LogicalPlan operator) {
    return SparkMethod.CHILDREN.list(operator, LogicalPlan.class);
  }

  private static List<Expression> expressions(LogicalPlan operator) {
    return SparkMethod.EXPRESSIONS.list(operator, Expression.class);
  }

  private static List<Attribute> output(LogicalPlan operator) {
    return SparkMethod.OUTPUT.list(operator, Attribute.class);
  }

  private static <T> List<T> list(LogicalPlan operator, String method, Class<T> type) {
    return ScalaReflection.list(ScalaReflection.call(operator, method), type);
  }
}
