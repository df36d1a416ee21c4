package dev.graft.engine.history;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.engine.DecisionBasis;
import dev.graft.engine.Failure;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CometExclusionTest {
  private static final String TEN_ON_SPARK = "ssssssssss";

  /**
   * A letter is a run. Lower case succeeded: c on Comet, s on Spark, t on Comet with a switch.
   * Upper case failed. L failed on Comet as if a node was lost, M for a missing file, and R in a
   * retry.
   */
  @ParameterizedTest
  @CsvSource({
    "cc, false",
    "cC, true",
    "Cs, true",
    "CS, false",
    "CR, false",
    "CsS, true",
    "CsSsS, true",
    "CsSS, false",
    "Csc, false",
    "M, false",
    "T, true",
    "cT, false",
    "C" + TEN_ON_SPARK + ", true",
    "Lsssssssss, true",
    "L" + TEN_ON_SPARK + ", false",
    "L" + TEN_ON_SPARK + "L" + TEN_ON_SPARK + ", true",
    "L" + TEN_ON_SPARK + "cL" + TEN_ON_SPARK + ", false",
    "LL" + TEN_ON_SPARK + ", false"
  })
  void cometIsVetoedAfterAFailureThatSparkDoesNotShare(String runs, boolean vetoed) {
    assertThat(CometExclusion.of(history(runs).asOf(0, driver -> false)).isPresent())
        .isEqualTo(vetoed);
  }

  @Test
  void anExclusionOutlastsTheRunsThatAreKept() {
    assertThat(CometExclusion.of(history("C" + "s".repeat(3 * QueryHistory.MAX_RUNS)))).isPresent();
  }

  @ParameterizedTest
  @CsvSource({"1, false, false", "1, true, true", "11, false, true"})
  void aRunThatHasNotReportedBackCountsOnceItsDriverIsGoneOrOverdue(
      int minutes, boolean isGone, boolean vetoed) {
    QueryHistory started =
        history("").withRuns(List.of(run('c', 0).toBuilder().outcome(Run.Outcome.STARTED).build()));
    assertThat(
            CometExclusion.of(started.asOf(MINUTES.toMillis(minutes), driver -> isGone))
                .isPresent())
        .isEqualTo(vetoed);
  }

  private static QueryHistory history(String runs) {
    return QueryHistory.of(
        QueryFingerprint.of(1, 1),
        "",
        List.of(),
        IntStream.range(0, runs.length())
            .mapToObj(index -> run(runs.charAt(index), index))
            .toList());
  }

  private static Run run(char letter, int index) {
    boolean failed = Character.isUpperCase(letter);
    Failure.Cause cause =
        letter == 'L'
            ? Failure.Cause.LOST_NODE
            : letter == 'M' ? Failure.Cause.OTHER : Failure.Cause.ENGINE;
    return Run.builder()
        .id("run" + index)
        .startedAt(index)
        .candidate(
            "sSR".indexOf(letter) >= 0 ? "spark" : "tT".indexOf(letter) >= 0 ? "tuned" : "comet")
        .basis(letter == 'R' ? DecisionBasis.RETRY : DecisionBasis.ESTIMATE)
        .estimate(2)
        .threshold(1)
        .inputBytes(1)
        .outcome(failed ? Run.Outcome.FAILED : Run.Outcome.FINISHED)
        .failure(Optional.of(Failure.of("a.B", cause)).filter(any -> failed))
        .build();
  }

  @Test
  void aFailureThatSparkSharedDoesNotComeBackWhenOldRunsAreDropped() {
    assertThat(CometExclusion.of(history("CS" + "s".repeat(3 * QueryHistory.MAX_RUNS)))).isEmpty();
  }
}
