package dev.graft.agent.spark.engine;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import java.lang.reflect.Field;
import java.util.Optional;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.QueryExecution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveExecutionContext;
import org.apache.spark.sql.execution.adaptive.InsertAdaptiveSparkPlan;
import scala.Function0;

/** Prepares a query again, and gives it another plan, in ways that Spark has no API for. */
final class QueryExecutions {
  private QueryExecutions() {}

  /** Names what this Spark lacks for {@link #setPlan}, if anything. */
  static Optional<String> missingMember() {
    try {
      executedPlanField();
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      return Optional.of(
          QueryExecution.class.getName() + " keeps its executed plan in an unknown way");
    }
  }

  /** Only the rules of a subquery have no context. The rule is listed even when AQE is off. */
  static Optional<AdaptiveExecutionContext> contextOf(Object rules) {
    for (Object rule : ScalaReflection.list(rules, Object.class)) {
      if (rule instanceof InsertAdaptiveSparkPlan) {
        return Optional.of(((InsertAdaptiveSparkPlan) rule).adaptiveExecutionContext());
      }
    }
    return Optional.empty();
  }

  /**
   * Prepares the query afresh, exactly as Spark does. A plan is never converted back: Comet's rules
   * also rewrite joins, expressions and subqueries.
   */
  static SparkPlan prepare(SparkPlan unprepared, Object rules) {
    return (SparkPlan)
        SparkMethod.PREPARE_FOR_EXECUTION.call(QueryExecution$.MODULE$, rules, unprepared.clone());
  }

  /** Prepares the query, or waits for the thread that is preparing it. */
  static void waitForPlan(QueryExecution query) {
    try {
      query.executedPlan();
    } catch (Exception e) {
      // The caller asks for the plan next, and gets Spark's exception then.
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
    }
  }

  static void setPlan(QueryExecution query, Object plan) throws ReflectiveOperationException {
    Field field = executedPlanField();
    Function0<Object> prepared = () -> plan;
    field.set(
        query,
        field.getType() == SparkPlan.class
            ? plan
            : field.getType().getConstructor(Function0.class).newInstance(prepared));
  }

  /** Spark 3 has a lazy value, and Spark 4 a {@code LazyTry}. */
  private static Field executedPlanField() throws ReflectiveOperationException {
    for (Field field : QueryExecution.class.getDeclaredFields()) {
      boolean isLazyValue =
          field.getName().equals("executedPlan") && field.getType() == SparkPlan.class;
      boolean isLazyTry =
          field.getName().equals("lazyExecutedPlan")
              && field.getType().getConstructor(Function0.class) != null;
      if (isLazyValue || isLazyTry) {
        field.setAccessible(true);
        return field;
      }
    }
    throw new NoSuchFieldException("executedPlan");
  }
}
