package dev.graft.agent.spark.plan;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cardinality.RowCounts;
import dev.graft.engine.cardinality.TaskCounts;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.math.BigInt;

/** Sizes one operator from its inputs: by Spark's row count where it has one, else by rule. */
final class SizeEstimator {
  private final SQLConf conf;
  private final ColumnLineage lineage;
  private final LeafSizeEstimator sources;

  SizeEstimator(SQLConf conf, ColumnLineage lineage, double defaultRows) {
    this.conf = conf;
    this.lineage = lineage;
    this.sources = new LeafSizeEstimator(conf, lineage, defaultRows);
  }

  /** Also enters the operator's columns in the lineage. The inputs are in Spark's order. */
  OperatorSize of(SparkPlan node, OperatorKind kind, List<Operator> inputs) {
    SparkPlan original = PlanNodes.original(node);
    if (inputs.isEmpty()) {
      return sources.size(original);
    }
    double rows = RowCounts.bounded(rows(original, kind, inputs));
    lineage.derive(node, original, rows);
    if (node instanceof ShuffleExchangeLike) {
      ShuffleExchangeLike shuffle = (ShuffleExchangeLike) node;
      int partitions = node.outputPartitioning().numPartitions();
      return OperatorSize.of(rows, readers(shuffle, partitions, inputs.get(0).bytes()), partitions);
    }
    return OperatorSize.of(rows, tasks(original, kind, inputs));
  }

  private double rows(SparkPlan node, OperatorKind kind, List<Operator> inputs) {
    double rowsIn = inputs.stream().mapToDouble(Operator::rows).sum();
    if (node instanceof FilterExec) {
      return counted(node, Filter.class)
          .orElseGet(
              () ->
                  rowsIn
                      * new ExpressionDescriber(node).selectivity(((FilterExec) node).condition()));
    }
    if (node instanceof BaseJoinExec) {
      // Spark counts every pair of rows if a key is computed or has no statistics.
      double byRule = Joins.rows((BaseJoinExec) node, inputs, lineage);
      return Math.min(byRule, counted(node, Join.class).orElse(byRule));
    }
    if (node instanceof BaseAggregateExec) {
      double groups =
          RowCounts.groups(rowsIn, lineage.facts(node, SparkMethod.GROUPING_EXPRESSIONS));
      // Before the shuffle, every task has its own copy of each group.
      return ((BaseAggregateExec) node).requiredChildDistributionExpressions().isEmpty()
          ? Math.min(Math.max(1, rowsIn), groups * inputs.get(0).tasks())
          : groups;
    }
    if (kind == OperatorKind.GENERATE) {
      double known =
          SparkMethod.CHILDREN.list(((GenerateExec) node).generator(), Expression.class).stream()
              .mapToDouble(collection -> CollectionSizes.of(collection, node))
              .max()
              .orElse(0);
      return rowsIn * (known > 0 ? known : RowCounts.ELEMENTS_PER_COLLECTION);
    }
    if (kind == OperatorKind.EXPAND) {
      return rowsIn * SparkMethod.PROJECTIONS.list(node, Object.class).size();
    }
    if (node instanceof LimitExec || node instanceof TakeOrderedAndProjectExec) {
      int limit =
          node instanceof LimitExec
              ? ((LimitExec) node).limit()
              : ((TakeOrderedAndProjectExec) node).limit();
      // An offset with no limit is written as a limit of -1.
      return limit < 0 ? rowsIn : Math.min(rowsIn, limit);
    }
    return rowsIn;
  }

  /** Spark counts the rows of inner operators only when its own optimizer is cost-based. */
  private Optional<Double> counted(SparkPlan node, Class<? extends LogicalPlan> expected) {
    if (!conf.cboEnabled()) {
      return Optional.empty();
    }
    return ScalaReflection.optional(node.logicalLink())
        // A scan's filter is planned with the projection above it, and linked to that.
        .map(link -> link instanceof Project ? ((Project) link).child() : link)
        .filter(expected::isInstance)
        .flatMap(link -> ScalaReflection.optional(link.stats().rowCount()))
        .map(BigInt::doubleValue);
  }

  private static double tasks(SparkPlan node, OperatorKind kind, List<Operator> inputs) {
    double first = inputs.get(0).tasks();
    if (kind == OperatorKind.BROADCAST) {
      return 1;
    }
    if (node instanceof CoalesceExec) {
      return Math.min(first, ((CoalesceExec) node).numPartitions());
    }
    return node instanceof BaseJoinExec
        ? Math.max(first, inputs.get(1).tasks())
        : inputs.stream().mapToDouble(Operator::tasks).sum();
  }

  private double readers(ShuffleExchangeLike shuffle, int partitions, double bytes) {
    boolean merges =
        conf.adaptiveExecutionEnabled()
            && conf.coalesceShufflePartitionsEnabled()
            && !shuffle.shuffleOrigin().toString().equals("REPARTITION_BY_NUM");
    if (!merges) {
      return partitions;
    }
    return TaskCounts.readingMerged(
        partitions,
        bytes,
        (Long) conf.getConf(SQLConf.COALESCE_PARTITIONS_MIN_PARTITION_SIZE()),
        (Long) conf.getConf(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES()),
        LeafSizeEstimator.cores((SparkPlan) shuffle));
  }
}
