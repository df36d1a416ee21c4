package dev.graft.engine.cardinality;

import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;

/** Questions that the estimate, the policy and the analysis all ask of a plan. */
public final class Operators {

  private Operators() {}

  public static boolean hasComet(Operator plan) {
    return plan.flatten().stream().anyMatch(operator -> operator.engine() == Engine.COMET);
  }

  /** Whether it runs other queries as its steps. */
  public static boolean isRecursive(Operator plan) {
    return plan.flatten().stream().anyMatch(operator -> operator.name().equals("UnionLoop"));
  }

  public static boolean isSource(Operator operator) {
    return operator.inputs().isEmpty() && operator.kind() != OperatorKind.REUSE;
  }

  public static boolean isShuffle(Operator operator) {
    return operator.kind() == OperatorKind.EXCHANGE || operator.kind() == OperatorKind.ROW_EXCHANGE;
  }
}
