package dev.graft.agent.spark.tuning;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.agent.spark.plan.ValueTypes;
import dev.graft.agent.spark.size.ClusterMemory;
import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cost.CostCalculator;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/**
 * Replaces merge joins with shuffled hash joins, which cannot spill. AQE measures each build side,
 * and Comet keeps the merge join unless that whole side would fit in one task, so no skew can hurt.
 */
public final class HashJoinSwitch extends CometSwitch {

  private static final String FLAG = "spark.comet.exec.forceShuffledHashJoin";
  private static final String OLD_FLAG = "spark.comet.exec.replaceSortMergeJoin";
  private static final String MAX_BUILD_SIZE = FLAG + ".maxBuildSize";

  /** A table of 8-byte rows takes seven times their size, and may have under half of the memory. */
  private static final double MEMORY_PER_BUILD_BYTE = 16;

  /** It is 0 until it is needed. Each join is priced against it, and it takes a pass over all. */
  private long maxBuildBytes;

  /** Older Comets drop the sorts even where an operator above relies on their order. */
  HashJoinSwitch() {
    super("hash-join", "1.2", "exec.forceShuffledHashJoin");
  }

  /** Whether joins may put out their rows in another order than Spark has planned on. */
  public static boolean isOnIn(Map<String, String> settings) {
    return settings.containsKey(FLAG) || settings.containsKey(OLD_FLAG);
  }

  @Override
  Map<String, String> settings(DescribedPlan stock) {
    Map<String, String> settings = super.settings(stock);
    settings.put(MAX_BUILD_SIZE, Long.toString(maxBuildBytes(stock)));
    return settings;
  }

  @Override
  Stream<String> keys() {
    return Stream.of(FLAG, OLD_FLAG, MAX_BUILD_SIZE);
  }

  @Override
  boolean affects(Operator operator, DescribedPlan stock) {
    return operator.kind() == OperatorKind.MERGE_JOIN && operator.engine() == Engine.COMET;
  }

  @Override
  double saved(Operator join, DescribedPlan stock, CostCalculator costs) {
    List<Operator> largerFirst =
        join.inputs().stream()
            .sorted(comparingDouble(Operator::bytes).reversed())
            .collect(toList());
    boolean isLeftAsItIs =
        stock
            .original(join, SortMergeJoinExec.class)
            .filter(
                merge ->
                    merge.joinType() instanceof LeftSemi$
                        || merge.joinType() instanceof ExistenceJoin)
            .isPresent();
    if (isLeftAsItIs || largerFirst.get(1).bytes() >= (double) maxBuildBytes(stock)) {
      return 0;
    }
    double sorts =
        join.inputs().stream()
            .filter(input -> input.kind() == OperatorKind.SORT)
            .mapToDouble(costs::timeOf)
            .sum();
    return sorts
        + costs.timeOf(join)
        - costs.timeOf(onComet(join, OperatorKind.HASH_JOIN).inputs(largerFirst).build());
  }

  @Override
  Optional<String> hazard(DescribedPlan stock) {
    if (!stock.prepared.conf().adaptiveExecutionEnabled()) {
      return Optional.of("without AQE, nothing measures the build side, so it might not fit");
    }

    Set<SparkPlan> measured = Collections.newSetFromMap(new IdentityHashMap<>());
    return firstReason(
        mergeJoins(stock),
        operator -> {
          SparkPlan join = stock.node(operator).get();
          // Even on keys that Spark cannot hash, such as collated text.
          if (!PlanNodes.isComet(join)) {
            return Optional.of("it would also rewrite a join that Comet leaves to Spark");
          }

          return isMeasured(join, measured)
              ? Optional.empty()
              : Optional.of("a side of a join is not measured by a shuffle, so it might not fit");
        });
  }

  @Override
  boolean changesFiles(DescribedPlan stock) {
    return mergeJoins(stock).anyMatch(new WrittenRows(stock)::areShapedBy);
  }

  /** The most bytes of one task's hash tables. Comet joins a table's rows into a single batch. */
  static double buildBytesPerTask(SparkContext context) {
    return Math.min(
        ClusterMemory.offHeapPerTask(context) / MEMORY_PER_BUILD_BYTE, ArrowBatches.MOST_BYTES);
  }

  /** The joins of one stage share a task's memory. Comet takes a limit of 0 for none. */
  private long maxBuildBytes(DescribedPlan stock) {
    if (maxBuildBytes == 0) {
      Set<SparkPlan> counted = Collections.newSetFromMap(new IdentityHashMap<>());
      int sharing =
          mergeJoins(stock)
              .mapToInt(join -> mergeJoinsInStage(stock.node(join).get(), counted))
              .reduce(1, Math::max);
      maxBuildBytes =
          Math.max(1, (long) (buildBytesPerTask(stock.prepared.sparkContext()) / sharing));
    }
    return maxBuildBytes;
  }

  /** Each before those below it. Those that AQE is expected to turn into broadcasts count too. */
  private static Stream<Operator> mergeJoins(DescribedPlan stock) {
    return stock.operators.stream()
        .filter(each -> stock.original(each, SortMergeJoinExec.class).isPresent());
  }

  /** Leaves out what a join higher up in the stage has counted. */
  private static int mergeJoinsInStage(SparkPlan node, Set<SparkPlan> counted) {
    if (node instanceof Exchange || !counted.add(node)) {
      return 0;
    }
    int joins = PlanNodes.original(node) instanceof SortMergeJoinExec ? 1 : 0;
    for (SparkPlan child : PlanNodes.children(node)) {
      joins += mergeJoinsInStage(child, counted);
    }
    return joins;
  }

  /**
   * Whether Spark sizes it from measured stages, through operators whose growth it accounts for.
   * What has been seen has passed, because the first operator that fails ends the search.
   */
  private static boolean isMeasured(SparkPlan plan, Set<SparkPlan> seen) {
    SparkPlan node = PlanNodes.unwrap(plan);
    if (node instanceof Exchange || !seen.add(node)) {
      return true;
    }
    SparkPlan operator = PlanNodes.original(node);
    boolean isAccountedFor =
        operator instanceof SortExec
            || operator instanceof FilterExec
            || operator instanceof BaseJoinExec
            || ((operator instanceof ProjectExec || operator instanceof BaseAggregateExec)
                && SparkMethod.EXPRESSIONS.list(operator, Expression.class).stream()
                    .noneMatch(HashJoinSwitch::mayGrow));
    return isAccountedFor
        && PlanNodes.children(node).stream().allMatch(child -> isMeasured(child, seen));
  }

  private static boolean mayGrow(Expression column) {
    return column instanceof Alias
        && !(((Alias) column).child() instanceof Attribute)
        && !ValueTypes.hasFixedWidth(column.dataType());
  }
}
