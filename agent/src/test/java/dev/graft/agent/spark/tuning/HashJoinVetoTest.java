package dev.graft.agent.spark.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.Candidate;
import dev.graft.engine.Veto;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HashJoinVetoTest {
  private static final double MEMORY = 1e9;

  @Test
  void aSmallJoinIsAllowed() {
    assertThat(veto(mergeJoin(1000), 0)).isEmpty();
  }

  @Test
  void aJoinThatThePlanShowsToBeTooLargeIsVetoed() {
    assertThat(veto(mergeJoin(1e8), 0)).contains(Veto.Kind.MEMORY);
  }

  @Test
  void aJoinThatAnEarlierRunShowedToBeTooLargeIsVetoed() {
    assertThat(veto(mergeJoin(1000), 0.6 * MEMORY)).contains(Veto.Kind.MEMORY);
  }

  @Test
  void aLargeJoinThatIsSpreadOverEnoughTasksIsAllowed() {
    Operator spread =
        Operator.builder("CometSortMergeJoin", OperatorKind.MERGE_JOIN, Engine.COMET)
            .tasks(100)
            .inputs(mergeJoin(1e8).inputs())
            .build();
    assertThat(veto(spread, 0)).isEmpty();
  }

  @Test
  void aPlanWithAMergeJoinThatCometDeclinesIsVetoed() {
    Operator declined =
        Operator.builder("SortMergeJoin", OperatorKind.MERGE_JOIN, Engine.SPARK)
            .inputs(List.of(mergeJoin(1), scan(1)))
            .build();
    assertThat(veto(declined, 0)).contains(Veto.Kind.UNSUPPORTED);
  }

  @Test
  void otherCandidatesAreLeftAlone() {
    assertThat(new HashJoinVeto(mergeJoin(1e8), 0, MEMORY).check(Candidate.COMET)).isEmpty();
  }

  private static Optional<Veto.Kind> veto(Operator plan, double measuredTableBytes) {
    return new HashJoinVeto(plan, measuredTableBytes, MEMORY)
        .check(Candidate.comet(HashJoinSwitch.NAME, Map.of()))
        .map(Veto::kind);
  }

  private static Operator scan(double rows) {
    return Operator.builder("CometScan", OperatorKind.SCAN, Engine.COMET).rows(rows).build();
  }

  private static Operator mergeJoin(double rowsOfEachSide) {
    return Operator.builder("CometSortMergeJoin", OperatorKind.MERGE_JOIN, Engine.COMET)
        .inputs(List.of(scan(rowsOfEachSide), scan(rowsOfEachSide)))
        .build();
  }
}
