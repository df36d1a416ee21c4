package dev.graft.agent.spark.tuning;

import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.Candidate;
import dev.graft.engine.Veto;
import dev.graft.engine.VetoRule;
import java.util.Optional;

/**
 * Vetoes the trial of a hash join, which sets no limit of its own, where it could fail. Comet's
 * hash join cannot spill.
 */
public final class HashJoinVeto implements VetoRule {
  /** What a hash table takes for a row, beside the row. */
  private static final double TABLE_BYTES_PER_ROW = 48;

  /** The rest is for the other operators of the task, and for the error of the sizes. */
  private static final double TABLE_SHARE_OF_MEMORY = 0.5;

  private final Operator plan;
  private final double measuredTableBytes;
  private final double taskMemory;

  /**
   * Takes Comet's plan.
   *
   * @param measuredTableBytes the largest table that earlier runs suggest, which shows any skew
   * @param taskMemory the bytes of off-heap memory for each task
   */
  public HashJoinVeto(Operator plan, double measuredTableBytes, double taskMemory) {
    this.plan = plan;
    this.measuredTableBytes = measuredTableBytes;
    this.taskMemory = taskMemory;
  }

  @Override
  public Optional<Veto> check(Candidate candidate) {
    if (!candidate.name().equals(HashJoinSwitch.NAME) || !candidate.gains().isEmpty()) {
      return Optional.empty();
    }
    if (plan.flatten().stream().anyMatch(HashJoinVeto::isSparksJoin)) {
      return Optional.of(
          Veto.of(
              candidate,
              Veto.Kind.UNSUPPORTED,
              "it would also rewrite a join that Comet leaves to Spark"));
    }
    return largestTableBytes() > taskMemory * TABLE_SHARE_OF_MEMORY
        ? Optional.of(
            Veto.of(
                candidate,
                Veto.Kind.MEMORY,
                "a hash table might not fit in half of a task's off-heap memory"))
        : Optional.empty();
  }

  /**
   * The switch also rewrites the merge joins that Comet leaves to Spark, even on keys that Spark
   * cannot hash, such as collated text. One that is expected to become a broadcast counts too.
   */
  private static boolean isSparksJoin(Operator operator) {
    return operator.engine() == Engine.SPARK
        && (operator.kind() == OperatorKind.MERGE_JOIN
            || operator.kind() == OperatorKind.BROADCAST_JOIN);
  }

  /** Runs measure only shuffles, so the plan is needed for a join that has none. */
  private double largestTableBytes() {
    double largest = measuredTableBytes;
    for (Operator join : plan.flatten()) {
      if (join.kind() == OperatorKind.MERGE_JOIN) {
        for (Operator input : join.inputs()) {
          double table = input.bytes() + input.rows() * TABLE_BYTES_PER_ROW;
          largest = Math.max(largest, table / Math.max(1, join.tasks()));
        }
      }
    }
    return largest;
  }
}
