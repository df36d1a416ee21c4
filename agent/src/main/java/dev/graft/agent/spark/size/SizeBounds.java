package dev.graft.agent.spark.size;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.Joins;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.agent.spark.plan.ValueTypes;
import dev.graft.engine.cardinality.JoinType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/**
 * Bounds the output of a physical operator by that of its inputs. What it does not know is
 * unbounded.
 */
public final class SizeBounds {
  private SizeBounds() {}

  public static SizeBound of(SparkPlan plan) {
    SparkPlan node = PlanNodes.unwrap(plan);
    SparkPlan operator = PlanNodes.original(node);
    // A reused exchange puts out the same columns under other ids.
    return byPosition(
        singletonList(of(operator, PlanNodes.children(node))), singletonList(node), plan);
  }

  private static SizeBound of(SparkPlan operator, List<SparkPlan> children) {
    List<Attribute> output = output(operator);
    if (operator instanceof FileSourceScanExec) {
      return FileScanBounds.of((FileSourceScanExec) operator, output);
    }
    if (operator instanceof RangeExec) {
      return new SizeBound(((RangeExec) operator).numElements().doubleValue(), output, column -> 0);
    }
    if (operator instanceof LocalTableScanExec) {
      // These values are in the driver's heap already.
      double rows = SparkMethod.ROWS.list(operator, Object.class).size();
      return new SizeBound(rows, output, column -> rows * ValueTypes.bytes(column.dataType()));
    }
    if (operator instanceof FilterExec
        || operator instanceof SortExec
        || operator instanceof Exchange
        || operator instanceof CoalesceExec) {
      return of(children.get(0));
    }
    if (operator instanceof ProjectExec
        || operator instanceof BaseAggregateExec
        || operator instanceof TakeOrderedAndProjectExec) {
      return computed(operator, of(children.get(0)));
    }
    if (operator instanceof UnionExec) {
      return byPosition(
          children.stream().map(SizeBounds::of).collect(toList()), children, operator);
    }
    if (operator instanceof BaseJoinExec) {
      return joined((BaseJoinExec) operator, of(children.get(0)), of(children.get(1)));
    }
    return new SizeBound(SizeBound.UNBOUNDED, output, column -> SizeBound.UNBOUNDED);
  }

  /** For an operator that computes each column from one row of its input, or from one group. */
  private static SizeBound computed(SparkPlan operator, SizeBound input) {
    Map<ExprId, Expression> aliases = new HashMap<>();
    for (Expression each : SparkMethod.EXPRESSIONS.list(operator, Expression.class)) {
      if (each instanceof Alias) {
        aliases.put(((Alias) each).exprId(), each);
      }
    }
    return new SizeBound(
        Math.min(Math.max(1, input.rows), rowLimit(operator)),
        output(operator),
        column -> input.variableBytes(aliases.getOrDefault(column.exprId(), column)));
  }

  private static double rowLimit(SparkPlan operator) {
    if (operator instanceof TakeOrderedAndProjectExec) {
      return ((TakeOrderedAndProjectExec) operator).limit();
    }
    boolean isGlobalAggregate =
        operator instanceof BaseAggregateExec
            && SparkMethod.GROUPING_EXPRESSIONS.list(operator, Expression.class).isEmpty()
            && ((BaseAggregateExec) operator).requiredChildDistributionExpressions().isDefined();
    return isGlobalAggregate ? 1 : SizeBound.UNBOUNDED;
  }

  /** Every row may match every other, because nothing proves that a key is unique. */
  private static SizeBound joined(BaseJoinExec join, SizeBound left, SizeBound right) {
    JoinType type = Joins.type(join);
    boolean keepsLeftRowsOnce =
        type == JoinType.LEFT_SEMI || type == JoinType.LEFT_ANTI || type == JoinType.LEFT_ONCE;
    double leftCopies = keepsLeftRowsOnce ? 1 : right.rows + 1;
    return new SizeBound(
        left.rows * leftCopies + (keepsLeftRowsOnce ? 0 : right.rows),
        output((SparkPlan) join),
        column ->
            Math.min(
                left.variableBytes(column) * leftCopies,
                right.variableBytes(column) * (left.rows + 1)));
  }

  /** The rows of all the inputs, whose columns become the target's in order. */
  private static SizeBound byPosition(
      List<SizeBound> bounds, List<SparkPlan> inputs, SparkPlan target) {
    List<Attribute> output = output(target);
    Map<ExprId, Double> bytes = new HashMap<>();
    for (int input = 0; input < inputs.size(); input++) {
      List<Attribute> columns = output(inputs.get(input));
      for (int column = 0; column < output.size(); column++) {
        bytes.merge(
            output.get(column).exprId(),
            bounds.get(input).variableBytes(columns.get(column)),
            Double::sum);
      }
    }
    return new SizeBound(
        bounds.stream().mapToDouble(bound -> bound.rows).sum(),
        output,
        column -> bytes.getOrDefault(column.exprId(), SizeBound.UNBOUNDED));
  }

  private static List<Attribute> output(SparkPlan plan) {
    return SparkMethod.OUTPUT.list(plan, Attribute.class);
  }
}
