package dev.graft.agent.spark.veto;

import static java.util.stream.Collectors.toCollection;

import dev.graft.agent.spark.plan.BroadcastHints;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.agent.spark.size.ClusterMemory;
import dev.graft.agent.spark.size.SizeBound;
import dev.graft.engine.Candidate;
import dev.graft.engine.Veto;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Comet keeps its data off the heap, so a cluster that is tuned for it may have a small one. This
 * vetoes a plan unless all that Spark's operators hold and cannot spill surely fits.
 */
public final class HeapVeto {
  private static final double MEBIBYTE = 1 << 20;

  /** For a broadcast, the driver holds the fetched blocks, the rows, the table and its pieces. */
  private static final double HEAP_PER_BYTE = 4;

  /** A hash table doubles as it grows. */
  private static final double TASK_MEMORY_PER_BYTE = 2;

  private HeapVeto() {}

  /** Takes what bounds the output of one of the plan's operators. */
  public static Optional<Veto> check(
      Candidate candidate,
      SparkPlan plan,
      Optional<SparkPlan> stockPlan,
      Function<SparkPlan, SizeBound> bounds) {
    List<HeldData> held = HeldData.in(plan, bounds);
    List<Object> added =
        held.stream().<Object>map(data -> data.key).collect(toCollection(ArrayList::new));
    stockPlan.ifPresent(
        stock -> HeldData.in(stock, bounds).forEach(data -> added.remove(data.key)));
    // Where Comet leaves these operators to Spark anyway, the candidate adds no risk.
    if (added.isEmpty()) {
      return Optional.empty();
    }
    SparkContext context = plan.sparkContext();
    boolean measures = PlanNodes.operators(plan).stream().anyMatch(BroadcastHints::isMeasured);
    double onDriver =
        ClusterMemory.RESERVED_HEAP
            + (measures ? HEAP_PER_BYTE * ClusterMemory.roomForBroadcasts(context) : 0);
    double onExecutor = onDriver;
    Optional<String> ofExecutor = Optional.empty();
    for (HeldData data : held) {
      double bytes = data.bytes.getAsDouble();
      onExecutor += HEAP_PER_BYTE * bytes;
      onDriver +=
          data.holder == HeldData.Holder.DRIVER || ClusterMemory.isLocal(context.conf())
              ? HEAP_PER_BYTE * bytes
              : 0;
      Optional<String> ofDriver = excess(data, onDriver, "a heap", ClusterMemory.driverHeap());
      if (ofDriver.isPresent()) {
        return ofDriver.map(reason -> Veto.of(candidate, Veto.Kind.MEMORY, reason));
      }
      ofExecutor =
          ofExecutor.isPresent()
              ? ofExecutor
              : excess(data, onExecutor, "a heap", ClusterMemory.executorHeap(context));
      if (!ofExecutor.isPresent()
          && data.holder == HeldData.Holder.TASK_MEMORY
          && ClusterMemory.offHeapPerTask(context) > 0) {
        ofExecutor =
            excess(
                data,
                TASK_MEMORY_PER_BYTE * bytes,
                "a task's off-heap share",
                ClusterMemory.offHeapPerTask(context));
      }
    }
    // The loss of an executor fails only this query.
    return ofExecutor.map(reason -> Veto.of(candidate, Veto.Kind.MEMORY, reason).asCaution());
  }

  /** NaN, which is what no rows of an unbounded size come to, fits nowhere. */
  private static Optional<String> excess(HeldData data, double needed, String memory, double room) {
    if (needed <= room) {
      return Optional.empty();
    }
    return Optional.of(
        Double.isFinite(needed)
            ? String.format(
                Locale.ROOT,
                "%s could need %,.0f MiB of %s of %,.0f MiB",
                data.description,
                needed / MEBIBYTE,
                memory,
                room / MEBIBYTE)
            : data.description + " must fit in the heap, and its size has no known bound");
  }
}
