package dev.graft.agent.spark;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogStatistics;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.physical.PartitioningCollection;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.QueryExecution$;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.internal.SessionState;
import org.jspecify.annotations.Nullable;

/**
 * The methods of Spark that one jar cannot link to. Most of them mention {@code Seq}, which is
 * another type in Scala 2.12 and 2.13, or the session, which is another class in Spark 3 and 4.
 * Graft reports {@code mode=ready} only if this Spark has them all.
 */
public enum SparkMethod {
  CHILDREN(TreeNode.class, "children", 0),
  COLLECT_LEAVES(TreeNode.class, "collectLeaves", 0),
  OUTPUT(QueryPlan.class, "output", 0),
  EXPRESSIONS(QueryPlan.class, "expressions", 0),
  SUBQUERIES(QueryPlan.class, "subqueries", 0),
  SPARK_SESSION(QueryExecution.class, "sparkSession", 0),
  PREPARATIONS(QueryExecution.class, "preparations", 0),
  PREPARE_FOR_EXECUTION(QueryExecution$.class, "prepareForExecution", 2),
  SESSION_STATE(SparkSession.class, "sessionState", 0),
  SPARK_CONTEXT(SparkSession.class, "sparkContext", 0),
  WITH_ACTIVE(SparkSession.class, "withActive", 1),
  COLUMNAR_RULES(SessionState.class, "columnarRules", 0),
  STAGE_IDS(SparkListenerJobStart.class, "stageIds", 0),
  DATA_FILTERS(FileSourceScanExec.class, "dataFilters", 0),
  PARTITION_FILTERS(FileSourceScanExec.class, "partitionFilters", 0),
  LIST_FILES(FileIndex.class, "listFiles", 2),
  ROOT_PATHS(FileIndex.class, "rootPaths", 0),
  FILES(PartitionDirectory.class, "files", 0),
  ROWS(LocalTableScanExec.class, "rows", 0),
  LEFT_KEYS(BaseJoinExec.class, "leftKeys", 0),
  RIGHT_KEYS(BaseJoinExec.class, "rightKeys", 0),
  GROUPING_EXPRESSIONS(BaseAggregateExec.class, "groupingExpressions", 0),
  PROJECTIONS(ExpandExec.class, "projections", 0),
  PARTITIONINGS(PartitioningCollection.class, "partitionings", 0),
  SORT_ORDER(TakeOrderedAndProjectExec.class, "sortOrder", 0),

  RELATION_SESSION(HadoopFsRelation.class, "sparkSession", 0),

  TO_PLAN_STATS(CatalogStatistics.class, "toPlanStats", 2);

  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // Nothing makes it accessible or otherwise changes it.
  private final @Nullable Method method;

  SparkMethod(Class<?> owner, String name, int parameters) {
    description = owner.getName() + " has no method " + name;
    method = ScalaReflection.method(owner, name, parameters).orElse(null);
  }

  /** Names a method that this Spark lacks, if there is one. */
  public static Optional<String> firstMissing() {
    return Arrays.stream(values())
        .filter(each -> each.method == null)
        .map(each -> each.description)
        .findFirst();
  }

  public Object call(Object target, Object... arguments) {
    return requireNonNull(
        ScalaReflection.invoke(requireNonNull(method, description), target, arguments));
  }

  /** Calls a method that returns a Scala collection. */
  public <T> List<T> list(Object target, Class<T> elementType) {
    return ScalaReflection.list(call(target), elementType);
  }
}
