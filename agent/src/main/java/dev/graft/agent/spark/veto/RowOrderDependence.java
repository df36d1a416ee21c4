package dev.graft.agent.spark.veto;

import static java.util.Collections.emptySet;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Tail;
import org.jspecify.annotations.Nullable;

/**
 * Finds what makes a result depend on the order in which rows arrive. SQL leaves such a result
 * open, but one engine usually gives the same one each time, and jobs rely on that.
 */
public final class RowOrderDependence {
  /** These hand the rows of a group to the user's function, in the order of arrival. */
  private static final List<String> GROUP_OPERATORS =
      Arrays.asList(
          "MapGroups",
          "CoGroup",
          "FlatMapGroupsWithState",
          "FlatMapGroupsInPandas",
          "FlatMapGroupsInArrow",
          "FlatMapCoGroupsInPandas",
          "FlatMapCoGroupsInArrow",
          "FlatMapGroupsInR",
          "FlatMapGroupsInRWithArrow");

  /** {@code dropDuplicates} and {@code any_value} are planned as {@code First}. */
  private static final List<String> AGGREGATES =
      Arrays.asList("First", "Last", "MaxBy", "MinBy", "Mode", "ListAgg");

  /** These tell apart rows that the window's order does not. Ranks give such rows one value. */
  private static final List<String> WINDOW_FUNCTIONS =
      Arrays.asList("RowNumber", "NTile", "Lead", "Lag", "NthValue");

  private RowOrderDependence() {}

  /**
   * For a query that has failed, any first rows are better than none, so that {@code show} works.
   */
  static Optional<String> find(OptimizedPlan plan, boolean hasFailed) {
    Set<LogicalPlan> excused = hasFailed ? limitsOfResult(plan.roots.get(0)) : emptySet();
    return Stream.of(
            plan.findOperator(GROUP_OPERATORS),
            plan.operators.stream()
                .filter(operator -> isUnorderedLimit(operator) && !excused.contains(operator))
                .findFirst()
                .map(any -> "a limit or offset with no ORDER BY"),
            plan.expressions.stream()
                .map(RowOrderDependence::orderDependentFunction)
                .filter(Objects::nonNull)
                .findFirst(),
            CollectedArrays.findObservedOrder(plan))
        .filter(Optional::isPresent)
        .map(name -> name.get() + " depends on the order of rows")
        .findFirst();
  }

  public static boolean handsOutGroups(LogicalPlan operator) {
    return GROUP_OPERATORS.contains(ScalaReflection.className(operator));
  }

  /** The operators at the top of the plan that only cut the result short, or project it. */
  private static Set<LogicalPlan> limitsOfResult(LogicalPlan root) {
    Set<LogicalPlan> top = Collections.newSetFromMap(new IdentityHashMap<>());
    for (LogicalPlan each = root;
        each instanceof Project
            || each instanceof GlobalLimit
            || each instanceof LocalLimit
            || each instanceof Tail;
        each = SparkMethod.CHILDREN.list(each, LogicalPlan.class).get(0)) {
      top.add(each);
    }
    return top;
  }

  public static boolean isUnorderedLimit(LogicalPlan operator) {
    return (operator instanceof GlobalLimit
            || operator instanceof Offset
            || operator instanceof Tail)
        && !isOrderedOrConstant(operator);
  }

  /** {@code isEmpty} and {@code EXISTS} limit rows that have no column, or only constant ones. */
  private static boolean isOrderedOrConstant(LogicalPlan operator) {
    if (operator instanceof Sort) {
      return ((Sort) operator).global();
    }
    if (operator instanceof Project && operator.references().isEmpty()) {
      return true;
    }
    boolean keepsOrder =
        operator instanceof Project
            || operator instanceof GlobalLimit
            || operator instanceof LocalLimit
            || operator instanceof Offset
            || operator instanceof Tail;
    return keepsOrder
        ? isOrderedOrConstant(SparkMethod.CHILDREN.list(operator, LogicalPlan.class).get(0))
        : operator.outputSet().isEmpty();
  }

  public static @Nullable String orderDependentFunction(Expression expression) {
    if (expression instanceof AggregateExpression) {
      AggregateExpression aggregate = (AggregateExpression) expression;
      String name = ScalaReflection.className(aggregate.aggregateFunction());
      return AGGREGATES.contains(name) && !passesOnPartialResult(aggregate) ? name : null;
    }
    if (expression instanceof WindowExpression) {
      WindowExpression window = (WindowExpression) expression;
      String name = ScalaReflection.className(window.windowFunction());
      if (window.windowFunction() instanceof AggregateExpression && countsRows(window)) {
        return "a window frame of ROWS";
      }
      return WINDOW_FUNCTIONS.contains(name) ? name : null;
    }
    return null;
  }

  /**
   * Spark plans several DISTINCT aggregates with a {@code First} over the one row of a group id.
   */
  private static boolean passesOnPartialResult(AggregateExpression aggregate) {
    return ScalaReflection.optional(aggregate.filter())
        .filter(
            filter ->
                ScalaReflection.list(filter.references(), Attribute.class).stream()
                    .anyMatch(column -> column.name().equals("gid")))
        .isPresent();
  }

  private static boolean countsRows(WindowExpression window) {
    SpecifiedWindowFrame frame = (SpecifiedWindowFrame) window.windowSpec().frameSpecification();
    return frame.frameType() instanceof RowFrame$ && !frame.isUnbounded();
  }
}
