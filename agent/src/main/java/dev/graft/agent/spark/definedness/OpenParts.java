package dev.graft.agent.spark.definedness;

import static java.util.Collections.emptyMap;
import static java.util.Objects.requireNonNull;

import dev.graft.agent.spark.plan.LogicalPlans;
import dev.graft.agent.spark.plan.OptimizedPlan;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;

/**
 * The operators of a query whose results SQL leaves open, named so that another action on the same
 * DataFrame finds them. They come from the analyzed plan, because the optimizer prunes each action
 * differently. This does not keep the query alive.
 */
public final class OpenParts {
  public static final OpenParts NONE = new OpenParts(emptyMap(), 0, false);

  private final Map<Integer, WeakReference<LogicalPlan>> operators;
  private final int whole;
  private final boolean isRemote;

  private OpenParts(
      Map<Integer, WeakReference<LogicalPlan>> operators, int whole, boolean isRemote) {
    this.operators = operators;
    this.whole = whole;
    this.isRemote = isRemote;
  }

  public static OpenParts of(LogicalPlan normalized) {
    Map<Integer, WeakReference<LogicalPlan>> open = new HashMap<>();
    boolean isRemote = false;
    for (LogicalPlan each : new OptimizedPlan(normalized).operators) {
      isRemote |= each.getTagValue(new TreeNodeTag<Object>("plan_id")).isDefined();
      if (!(each instanceof Command) && OpenOperations.mayBeOpen(each)) {
        // The parts of a random split are different samples of the same rows.
        LogicalPlan named = each instanceof Sample ? ((Sample) each).child() : each;
        open.put(hashOf(named), new WeakReference<>(named));
      }
    }
    return new OpenParts(open, hashOf(normalized), isRemote);
  }

  Set<Integer> keys() {
    return operators.keySet();
  }

  /** Whether both have that operator from the very same DataFrame. */
  @SuppressWarnings("ReferenceEquality")
  boolean sharesOperator(OpenParts other, int key) {
    LogicalPlan own = requireNonNull(operators.get(key)).get();
    return own != null && own == requireNonNull(other.operators.get(key)).get();
  }

  /**
   * Whether the other may be an action on the same DataFrame, and not just this query submitted
   * before. Spark Connect builds a DataFrame's plan anew for each action, so there nothing tells
   * the two apart.
   */
  boolean mayShareDataFrame(OpenParts other) {
    return isRemote || whole != other.whole;
  }

  private static int hashOf(LogicalPlan plan) {
    return plan instanceof Command
        ? LogicalPlans.children(plan).stream().mapToInt(OpenParts::hashOf).sum() + 1
        : plan.semanticHash();
  }
}
