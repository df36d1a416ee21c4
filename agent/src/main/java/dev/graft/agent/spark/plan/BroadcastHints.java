package dev.graft.agent.spark.plan;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.engine.Broadcast;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_MERGE$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.adaptive.SimpleCost;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.Option;

/**
 * Makes a broadcast safe without knowing its size. The build side goes through a shuffle first,
 * which AQE measures. If it is too large, the join becomes a merge join before anything is
 * broadcast.
 */
public final class BroadcastHints {
  /** Known by its identity, which tells it from the user's hints. */
  private static final HintInfo OWN = new HintInfo(Option.apply(BROADCAST$.MODULE$));

  private static final HintInfo MERGE = new HintInfo(Option.apply(SHUFFLE_MERGE$.MODULE$));

  /** More than AQE counts for any number of shuffles or skewed joins. */
  private static final long COST_OF_OVERSIZED_BROADCAST = 1L << 56;

  private static final String COST_EVALUATOR = "spark.sql.adaptive.customCostEvaluatorClass";

  private BroadcastHints() {}

  /** Names what this Spark lacks for {@link #chargeOversized}, if anything. */
  public static Optional<String> missingMember() {
    return ScalaReflection.method(SimpleCost.class, "value", 0).isPresent()
        ? Optional.empty()
        : Optional.of(SimpleCost.class.getName() + " has no method value");
  }

  /** Whether AQE runs the plan, and judges its changes by Spark's own costs. */
  public static boolean canBeWithdrawn(SparkPlan prepared) {
    return prepared.exists(AdaptiveSparkPlanExec.class::isInstance)
        && !prepared.conf().contains(COST_EVALUATOR);
  }

  /** Whether it is a join whose build side is measured first. */
  public static boolean isMeasured(SparkPlan join) {
    return logicalJoin(join)
        .filter(link -> isOwn(link.hint().leftHint()) || isOwn(link.hint().rightHint()))
        .isPresent();
  }

  /** Whether a hint keeps it a merge join. */
  public static boolean isMerged(SparkPlan join) {
    return logicalJoin(join)
        .filter(
            link ->
                link.hint().leftHint().contains(MERGE) || link.hint().rightHint().contains(MERGE))
        .isPresent();
  }

  public static Optional<Join> logicalJoin(SparkPlan join) {
    return ScalaReflection.optional(join.logicalLink())
        .filter(Join.class::isInstance)
        .map(Join.class::cast);
  }

  /** It is -1 for a join that has a hint already, is in a subquery, or does not run under AQE. */
  public static int positionOf(SortMergeJoinExec merge, SparkPlan prepared) {
    Optional<Join> link = logicalJoin(merge).filter(join -> join.hint().isEmpty());
    Optional<LogicalPlan> root =
        ScalaReflection.optional(prepared.find(AdaptiveSparkPlanExec.class::isInstance))
            .flatMap(
                adaptive ->
                    ScalaReflection.optional(
                        ((AdaptiveSparkPlanExec) adaptive).inputPlan().logicalLink()));
    return link.isPresent() && root.isPresent() ? joinsOf(root.get()).indexOf(link.get()) : -1;
  }

  /** Takes the query's optimized plan. */
  public static LogicalPlan add(LogicalPlan plan, List<Broadcast> broadcasts) {
    List<LogicalPlan> joins = joinsOf(plan);
    return mapJoins(
        plan,
        (original, join) ->
            broadcasts.stream()
                .filter(broadcast -> joins.indexOf(original) == broadcast.join())
                .findFirst()
                .map(broadcast -> measured(join, broadcast.buildsLeft()))
                .orElse(join));
  }

  /** Takes the plan that AQE is about to plan again. */
  public static LogicalPlan withdrawOversized(LogicalPlan plan, long maxBytes) {
    return mapJoins(
        plan,
        (original, join) ->
            isOversized(join.hint().leftHint(), join.left(), maxBytes)
                    || isOversized(join.hint().rightHint(), join.right(), maxBytes)
                ? merged(join)
                : join);
  }

  /** AQE would otherwise keep the broadcast, because the plan without it has more shuffles. */
  public static SimpleCost chargeOversized(SparkPlan plan, SimpleCost cost, long maxBytes) {
    boolean hasOversized =
        plan.exists(
            node ->
                node instanceof BroadcastExchangeLike
                    && isOversized(PlanNodes.children(node).get(0), maxBytes));
    return hasOversized
        ? new SimpleCost(
            ScalaReflection.get(cost, "value", Long.class) + COST_OF_OVERSIZED_BROADCAST)
        : cost;
  }

  public static Join merged(Join join) {
    Option<HintInfo> merge = Option.apply(MERGE);
    return new Join(
        join.left(), join.right(), join.joinType(), join.condition(), new JoinHint(merge, merge));
  }

  public static Join measured(Join join, boolean buildsLeft) {
    Option<HintInfo> own = Option.apply(OWN);
    return new Join(
        buildsLeft ? new Repartition(1, true, join.left()) : join.left(),
        buildsLeft ? join.right() : new Repartition(1, true, join.right()),
        join.joinType(),
        join.condition(),
        buildsLeft ? new JoinHint(own, Option.empty()) : new JoinHint(Option.empty(), own));
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isOwn(Option<HintInfo> hint) {
    return hint.isDefined() && hint.get() == OWN;
  }

  private static boolean isOversized(Option<HintInfo> hint, LogicalPlan side, long maxBytes) {
    return isOwn(hint)
        && side instanceof LogicalQueryStage
        && isOversized(((LogicalQueryStage) side).physicalPlan(), maxBytes);
  }

  private static boolean isOversized(SparkPlan input, long maxBytes) {
    return input instanceof ShuffleQueryStageExec
        && input.outputPartitioning().numPartitions() == 1
        && ScalaReflection.optional(((ShuffleQueryStageExec) input).computeStats())
            .filter(measured -> measured.sizeInBytes().doubleValue() > (double) maxBytes)
            .isPresent();
  }

  /**
   * Those below a limit come first, so that they keep their positions in another action on its
   * rows.
   */
  private static List<LogicalPlan> joinsOf(LogicalPlan root) {
    List<LogicalPlan> joins = new ArrayList<>();
    List<LogicalPlan> others = new ArrayList<>();
    collectJoins(root, others, joins);
    joins.addAll(others);
    return joins;
  }

  private static void collectJoins(
      LogicalPlan operator, List<LogicalPlan> joins, List<LogicalPlan> belowLimits) {
    if (operator instanceof Join) {
      joins.add(operator);
    }
    for (LogicalPlan child : LogicalPlans.children(operator)) {
      collectJoins(child, LogicalPlans.isLimit(operator) ? belowLimits : joins, belowLimits);
    }
  }

  /** The function gets each join as it was, and with its inputs replaced. */
  private static LogicalPlan mapJoins(LogicalPlan plan, BinaryOperator<Join> replace) {
    LogicalPlan mapped = plan.mapChildren(child -> mapJoins(child, replace));
    return plan instanceof Join ? replace.apply((Join) plan, (Join) mapped) : mapped;
  }
}
