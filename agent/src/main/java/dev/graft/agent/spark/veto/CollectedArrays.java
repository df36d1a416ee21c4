package dev.graft.agent.spark.veto;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.jspecify.annotations.Nullable;

/**
 * The elements of {@code collect_list} and {@code collect_set} come in the order of the rows. That
 * matters only if the query lets the order show, as it does not in {@code size(collect_set(x))}.
 */
public final class CollectedArrays {
  private static final List<String> IGNORING_ORDER =
      Arrays.asList(
          "Size", "SortArray", "ArrayContains", "ArrayMax", "ArrayMin", "IsNull", "IsNotNull");

  private @Nullable String observed;

  private CollectedArrays() {}

  /** The name of a collecting function whose order can reach the result. */
  static Optional<String> findObservedOrder(OptimizedPlan plan) {
    CollectedArrays search = new CollectedArrays();
    if (plan.expressions.stream().anyMatch(Collect.class::isInstance)) {
      plan.roots.forEach(root -> search.visit(root, column -> true));
    }
    return Optional.ofNullable(search.observed);
  }

  /** Takes a test for the columns whose order of elements the operators above can tell. */
  private void visit(LogicalPlan operator, Predicate<ExprId> isObserved) {
    Set<ExprId> read = new HashSet<>();
    boolean selects = operator instanceof Project || operator instanceof Aggregate;
    for (Expression each : SparkMethod.EXPRESSIONS.list(operator, Expression.class)) {
      // A grouping key may look like a column that is passed on, so only an alias can be skipped.
      boolean isOutput = operator instanceof Project || (selects && each instanceof Alias);
      if (!isOutput || isObserved.test(((NamedExpression) each).exprId())) {
        observe(each, read);
      }
    }
    boolean passesColumnsOn =
        operator instanceof Filter || operator instanceof Join || operator instanceof Sort;
    Predicate<ExprId> below =
        selects ? read::contains : passesColumnsOn ? isObserved.or(read::contains) : column -> true;
    SparkMethod.CHILDREN.list(operator, LogicalPlan.class).forEach(child -> visit(child, below));
  }

  private void observe(Expression expression, Set<ExprId> read) {
    if (expression instanceof Attribute) {
      read.add(((Attribute) expression).exprId());
    } else if (expression instanceof Collect) {
      observed = ScalaReflection.className(expression);
    }
    List<Expression> arguments = SparkMethod.CHILDREN.list(expression, Expression.class);
    boolean hidesOrder = ignoresOrder(expression) && isCollectedOrColumn(arguments.get(0));
    arguments.subList(hidesOrder ? 1 : 0, arguments.size()).forEach(each -> observe(each, read));
  }

  /**
   * Whether it gives the same for its first argument in any order. An array of arrays does not
   * count.
   */
  public static boolean ignoresOrder(Expression expression) {
    if (!IGNORING_ORDER.contains(ScalaReflection.className(expression))) {
      return false;
    }
    DataType type = SparkMethod.CHILDREN.list(expression, Expression.class).get(0).dataType();
    return type instanceof MapType
        || (type instanceof ArrayType
            && !((ArrayType) type).elementType().existsRecursively(ArrayType.class::isInstance));
  }

  /** A function between the two could let the order show. */
  private static boolean isCollectedOrColumn(Expression array) {
    return (array instanceof Attribute || array instanceof AggregateExpression)
        && array.dataType() instanceof ArrayType;
  }
}
