package dev.graft.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.api.Column;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.api.ValueType;
import dev.graft.engine.DecisionBasis;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueryHistoryTest {
  private static final Run STARTED =
      Run.builder()
          .id("run")
          .startedAt(1)
          .candidate("spark")
          .basis(DecisionBasis.TRIAL)
          .estimate(1)
          .threshold(1)
          .inputBytes(1000)
          .build();
  private static final Run FINISHED =
      STARTED.toBuilder().outcome(Run.Outcome.FINISHED).peakBytes(50).build();

  @Test
  void aTrialsEndReplacesItsStartInEitherOrder() {
    assertThat(of(STARTED).mergedInto(of(FINISHED)).runs()).containsExactly(FINISHED);
    assertThat(of(FINISHED).mergedInto(of(STARTED)).runs()).containsExactly(FINISHED);
  }

  @Test
  void aTasksMemoryGrowsWithTheInputAndNeverShrinks() {
    assertThat(of(FINISHED).peakBytesAt(3000)).isEqualTo(150);
    assertThat(of(FINISHED).peakBytesAt(10)).isEqualTo(50);
  }

  @Test
  void theInputIsWhatTheSourcesPutOut() {
    Operator plan =
        operator(OperatorKind.OTHER)
            .inputs(
                List.of(operator(OperatorKind.SCAN).build(), operator(OperatorKind.REUSE).build()))
            .build();
    assertThat(Run.inputBytesOf(plan)).isEqualTo(80);
  }

  private static Operator.Builder operator(OperatorKind kind) {
    return Operator.builder("", kind, Engine.COMET)
        .rows(10)
        .columns(List.of(Column.of(ValueType.LONG, 8)));
  }

  private static QueryHistory of(Run run) {
    return QueryHistory.of(QueryFingerprint.of(1, 1), "job", List.of(), List.of(run));
  }
}
