package dev.graft.agent.spark.veto;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.bound.SizeBound;
import dev.graft.agent.spark.bound.SizeBounds;
import dev.graft.agent.spark.plan.AqeBroadcastPredictor;
import dev.graft.agent.spark.plan.Joins;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.engine.Candidate;
import dev.graft.engine.Veto;
import dev.graft.engine.VetoRule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SessionState;

/**
 * Comet keeps its data off the heap, so a cluster that is tuned for it may have a small one. This
 * vetoes a candidate unless all that Spark's operators hold and cannot spill surely fits.
 */
final class HeapVeto implements VetoRule {
  private static final double MEBIBYTE = 1 << 20;

  /** For a broadcast, the driver holds the fetched blocks, the rows, the table and its pieces. */
  private static final double HEAP_PER_BYTE = 4;

  /** Spark's default broadcast threshold. Any heap that runs Spark holds such broadcasts. */
  private static final double HARMLESS_BROADCAST_BYTES = 10 * MEBIBYTE;

  private static final int HARMLESS_TOP_ROWS = 10_000;

  /** These keep every value of a group in one buffer. */
  private static final List<String> COLLECTING_AGGREGATES =
      Arrays.asList("CollectList", "CollectSet", "Percentile", "PercentileDisc", "Mode", "ListAgg");

  private final Function<Candidate, SparkPlan> plans;
  private final BiFunction<Candidate, SparkPlan, OptionalDouble> measured;
  private final Optional<SparkPlan> stockPlan;
  private final SessionState session;

  HeapVeto(
      Function<Candidate, SparkPlan> plans,
      BiFunction<Candidate, SparkPlan, OptionalDouble> measured,
      Optional<SparkPlan> stockPlan,
      SessionState session) {
    this.measured = measured;
    this.stockPlan = stockPlan;
    this.plans = plans;
    this.session = session;
  }

  @Override
  public boolean isExpensive() {
    return true;
  }

  @Override
  public Optional<Veto> check(Candidate candidate) {
    if (candidate.isStock()) {
      return Optional.empty();
    }
    SparkPlan plan = plans.apply(candidate);
    List<HeldData> held = heldData(plan, candidate);
    List<String> added = new ArrayList<>(descriptions(held));
    stockPlan.ifPresent(
        stock -> descriptions(heldData(stock, Candidate.COMET)).forEach(added::remove));
    // Where Comet leaves these operators to Spark anyway, the candidate adds no risk.
    if (added.isEmpty()) {
      return Optional.empty();
    }
    double heap = ClusterMemory.executorHeap(plan.sparkContext());
    if (held.stream().anyMatch(data -> data.isOnDriver)) {
      heap = Math.min(heap, ClusterMemory.driverHeap());
    }
    double needed = ClusterMemory.RESERVED_HEAP;
    for (HeldData data : held) {
      needed += HEAP_PER_BYTE * data.bytes.getAsDouble();
      // This also holds for NaN, which is what no rows of an unbounded size come to.
      if (!(needed <= heap)) {
        return Optional.of(Veto.of(candidate, Veto.Kind.MEMORY, reason(data, needed, heap)));
      }
    }
    return Optional.empty();
  }

  private static List<String> descriptions(List<HeldData> held) {
    return held.stream().map(data -> data.description).collect(toList());
  }

  private static String reason(HeldData data, double needed, double heap) {
    return Double.isFinite(needed)
        ? String.format(
            Locale.ROOT,
            "%s could need %,.0f MiB of a heap of %,.0f MiB",
            data.description,
            needed / MEBIBYTE,
            heap / MEBIBYTE)
        : data.description + " must fit in the heap, and its size has no known bound";
  }

  private List<HeldData> heldData(SparkPlan plan, Candidate candidate) {
    List<HeldData> held = new ArrayList<>();
    for (SparkPlan operator : PlanNodes.operators(plan)) {
      if (!PlanNodes.isComet(operator)) {
        addHeldData(operator, index -> input(operator, index, candidate), held);
      }
    }
    // The set has no order, and the reason should be the same on every run.
    held.sort(comparing(data -> data.description));
    return held;
  }

  private void addHeldData(SparkPlan operator, IntFunction<SizeBound> inputs, List<HeldData> held) {
    double aqeThreshold = AqeBroadcastPredictor.threshold(session.conf());
    if (operator instanceof BroadcastExchangeExec) {
      held.add(new HeldData("a broadcast", true, () -> inputs.apply(0).bytes()));
    } else if (operator instanceof ShuffledHashJoinExec) {
      // The whole side, because nothing says that its keys are spread over the tasks.
      held.add(
          new HeldData(
              "the table of a hash join",
              false,
              () -> inputs.apply(Joins.buildsLeft(operator) ? 0 : 1).bytes()));
    } else if (operator instanceof SortMergeJoinExec && aqeThreshold > HARMLESS_BROADCAST_BYTES) {
      held.add(
          new HeldData(
              "a broadcast that AQE may add",
              true,
              () ->
                  Math.min(
                      aqeThreshold, Math.min(inputs.apply(0).bytes(), inputs.apply(1).bytes()))));
    } else if (operator instanceof TakeOrderedAndProjectExec
        && ((TakeOrderedAndProjectExec) operator).limit() > HARMLESS_TOP_ROWS) {
      held.add(
          new HeldData(
              "the rows of ORDER BY with a large LIMIT",
              true,
              () -> inputs.apply(0).limit(((TakeOrderedAndProjectExec) operator).limit()).bytes()));
    }
    for (AggregateExpression aggregate : collectingAggregates(operator)) {
      // One group may have all the rows. The step that reads them answers for the later ones.
      held.add(
          new HeldData(
              "the values of " + ScalaReflection.className(aggregate.aggregateFunction()),
              false,
              () ->
                  readsRows(aggregate)
                      ? inputs
                          .apply(0)
                          .bytesOf(
                              SparkMethod.CHILDREN
                                  .list(aggregate.aggregateFunction(), Expression.class)
                                  .subList(0, 1))
                      : 0));
    }
  }

  private static List<AggregateExpression> collectingAggregates(SparkPlan operator) {
    return SparkMethod.EXPRESSIONS.list(operator, Expression.class).stream()
        .flatMap(each -> OptimizedPlan.flatten(each).stream())
        .filter(AggregateExpression.class::isInstance)
        .map(AggregateExpression.class::cast)
        .filter(
            each ->
                COLLECTING_AGGREGATES.contains(ScalaReflection.className(each.aggregateFunction())))
        .collect(toList());
  }

  private static boolean readsRows(AggregateExpression aggregate) {
    return Arrays.asList("Partial", "Complete").contains(aggregate.mode().toString());
  }

  private SizeBound input(SparkPlan operator, int index, Candidate candidate) {
    SparkPlan input = PlanNodes.children(operator).get(index);
    SizeBound bound = new SizeBounds(session).of(input);
    OptionalDouble rows = measured.apply(candidate, input);
    return rows.isPresent() ? bound.scaledTo(rows.getAsDouble()) : bound;
  }

  /** What one of Spark's operators holds. Its size is worked out late, because that reads files. */
  private static final class HeldData {
    final String description;
    final boolean isOnDriver;
    final DoubleSupplier bytes;

    HeldData(String description, boolean isOnDriver, DoubleSupplier bytes) {
      this.description = description;
      this.isOnDriver = isOnDriver;
      this.bytes = bytes;
    }
  }
}
