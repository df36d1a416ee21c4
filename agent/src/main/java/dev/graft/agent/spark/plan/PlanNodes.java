package dev.graft.agent.spark.plan;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.api.OperatorKind;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.execution.BaseSubqueryExec;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RowToColumnarTransition;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.TextBasedFileFormat;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.TextBasedFileScan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/** Recognises the nodes of a physical plan, Spark's and Comet's alike. */
public final class PlanNodes {
  private PlanNodes() {}

  public static List<SparkPlan> children(SparkPlan node) {
    return SparkMethod.CHILDREN.list(node, SparkPlan.class);
  }

  /** The first real operator at or below a node. Transitions go too: they are derived afresh. */
  public static SparkPlan unwrap(SparkPlan node) {
    if (node instanceof AdaptiveSparkPlanExec) {
      return unwrap(((AdaptiveSparkPlanExec) node).executedPlan());
    }
    if (node instanceof ReusedExchangeExec) {
      return ((ReusedExchangeExec) node).child();
    }
    boolean wraps =
        node instanceof WholeStageCodegenExec
            || node instanceof InputAdapter
            || node instanceof ColumnarToRowTransition
            || node instanceof RowToColumnarTransition;
    return wraps ? unwrap(children(node).get(0)) : node;
  }

  /** The same for a plan that has run, in which AQE has put stages and their readers. */
  public static SparkPlan unwrapStage(SparkPlan plan) {
    SparkPlan node = unwrap(plan);
    if (node instanceof QueryStageExec) {
      return unwrapStage(((QueryStageExec) node).plan());
    }
    return node instanceof AQEShuffleReadExec ? unwrapStage(children(node).get(0)) : node;
  }

  /** From the class, because the name that Spark shows for a scan includes the table's. */
  public static String name(SparkPlan node) {
    String type = ScalaReflection.className(node);
    return type.endsWith("Exec") ? type.substring(0, type.length() - "Exec".length()) : type;
  }

  public static boolean isComet(SparkPlan node) {
    return node.getClass().getName().startsWith("org.apache.spark.sql.comet.");
  }

  /**
   * The Spark operator that a Comet one replaced. Only its own arguments are of use, not its
   * inputs.
   */
  public static SparkPlan original(SparkPlan node) {
    if (!isComet(node)) {
      return node;
    }
    Optional<Object> replaced = ScalaReflection.find(node, "originalPlan");
    return (replaced.isPresent() ? replaced : ScalaReflection.find(node, "wrapped"))
        .filter(plan -> plan instanceof SparkPlan && plan != node)
        .map(plan -> original((SparkPlan) plan))
        .orElse(node);
  }

  public static OperatorKind kind(SparkPlan node) {
    if (node instanceof ShuffleExchangeLike) {
      return isRowShuffle(node) ? OperatorKind.ROW_EXCHANGE : OperatorKind.EXCHANGE;
    }
    if (node instanceof BroadcastExchangeLike) {
      return OperatorKind.BROADCAST;
    }
    SparkPlan original = original(node);
    if (original instanceof FileSourceScanExec || original instanceof BatchScanExec) {
      return readsText(original) ? OperatorKind.TEXT_SCAN : OperatorKind.SCAN;
    }
    if (original instanceof BaseJoinExec) {
      return joinKind(original);
    }
    if (original instanceof FilterExec) {
      return OperatorKind.FILTER;
    }
    if (original instanceof ProjectExec) {
      return OperatorKind.PROJECT;
    }
    if (original instanceof BaseAggregateExec) {
      return OperatorKind.AGGREGATE;
    }
    if (original instanceof SortExec || original instanceof TakeOrderedAndProjectExec) {
      return OperatorKind.SORT;
    }
    if (original instanceof GenerateExec) {
      return OperatorKind.GENERATE;
    }
    if (original instanceof ExpandExec) {
      return OperatorKind.EXPAND;
    }
    // By package, because the set of window operators grows with Spark's version.
    return original.getClass().getName().startsWith("org.apache.spark.sql.execution.window.")
        ? OperatorKind.WINDOW
        : OperatorKind.OTHER;
  }

  private static OperatorKind joinKind(SparkPlan join) {
    if (join instanceof BroadcastHashJoinExec) {
      return OperatorKind.BROADCAST_JOIN;
    }
    if (join instanceof ShuffledHashJoinExec) {
      return OperatorKind.HASH_JOIN;
    }
    return join instanceof SortMergeJoinExec ? OperatorKind.MERGE_JOIN : OperatorKind.LOOP_JOIN;
  }

  private static boolean isRowShuffle(SparkPlan shuffle) {
    return isComet(shuffle)
        && ScalaReflection.find(shuffle, "shuffleType")
            .filter(type -> type.toString().equals("CometColumnarShuffle"))
            .isPresent();
  }

  private static boolean readsText(SparkPlan scan) {
    if (scan instanceof BatchScanExec) {
      return ((BatchScanExec) scan).scan() instanceof TextBasedFileScan;
    }
    FileFormat format = ((FileSourceScanExec) scan).relation().fileFormat();
    return format instanceof TextBasedFileFormat;
  }

  /** Spark also lists logical plans here before preparation, and Comet lists a cached plan. */
  public static List<BaseSubqueryExec> subqueries(SparkPlan node) {
    return SparkMethod.SUBQUERIES.list(node, Object.class).stream()
        .filter(BaseSubqueryExec.class::isInstance)
        .map(BaseSubqueryExec.class::cast)
        .collect(toList());
  }

  /** Each operator of a plan and of its subqueries, once. A cached plan is another query's. */
  public static Set<SparkPlan> operators(SparkPlan plan) {
    Set<SparkPlan> found = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<SparkPlan> left = new ArrayDeque<>(singletonList(plan));
    while (!left.isEmpty()) {
      SparkPlan node = unwrap(left.pop());
      if (found.add(node)) {
        left.addAll(
            node instanceof QueryStageExec
                ? singletonList(((QueryStageExec) node).plan())
                : children(node));
        subqueries(node).forEach(subquery -> left.add(subquery.child()));
      }
    }
    return found;
  }
}
