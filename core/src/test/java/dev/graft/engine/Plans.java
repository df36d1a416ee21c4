package dev.graft.engine;

import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import java.util.List;

/** Small plans, as Comet would run them. */
final class Plans {
  private Plans() {}

  static Operator scan(double rows) {
    return Operator.builder("CometScan", OperatorKind.SCAN, Engine.COMET).rows(rows).build();
  }

  static Operator mergeJoin(double rowsOfEachSide) {
    return Operator.builder("CometSortMergeJoin", OperatorKind.MERGE_JOIN, Engine.COMET)
        .inputs(List.of(scan(rowsOfEachSide), scan(rowsOfEachSide)))
        .build();
  }
}
