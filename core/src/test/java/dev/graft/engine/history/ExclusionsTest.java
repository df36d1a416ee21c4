package dev.graft.engine.history;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.engine.DecisionBasis;
import dev.graft.engine.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExclusionsTest {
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
    "LL" + TEN_ON_SPARK + ", true"
  })
  void cometIsVetoedAfterAFailureThatSparkDoesNotShare(String runs, boolean vetoed) {
    assertThat(Exclusions.ofComet(history(runs).asOf(0, driver -> false).runs()).isPresent())
        .isEqualTo(vetoed);
  }

  @Test
  void anExclusionOutlastsTheRunsThatAreKept() {
    assertThat(Exclusions.ofComet(history("C" + "s".repeat(3 * QueryHistory.MAX_RUNS)).runs()))
        .isPresent();
  }

  @ParameterizedTest
  @CsvSource({"1, false, false", "1, true, true", "11, false, true"})
  void aRunThatHasNotReportedBackCountsOnceItsDriverIsGoneOrOverdue(
      int minutes, boolean isGone, boolean vetoed) {
    QueryHistory started =
        history("").withRuns(List.of(run('c', 0).toBuilder().outcome(Run.Outcome.STARTED).build()));
    assertThat(
            Exclusions.ofComet(started.asOf(MINUTES.toMillis(minutes), driver -> isGone).runs())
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
    assertThat(Exclusions.ofComet(history("CS" + "s".repeat(3 * QueryHistory.MAX_RUNS)).runs()))
        .isEmpty();
  }

  @Test
  void runsThatLoseOneNodeTogetherAreForgiven() {
    List<Run> runs = new ArrayList<>(history("LL" + TEN_ON_SPARK).runs());
    runs.set(0, runs.get(0).toBuilder().elapsedMillis(60_000).build());

    assertThat(Exclusions.ofComet(runs)).isEmpty();
  }

  @Test
  void aFastClockHidesNoLaterFailure() {
    QueryHistory ahead = history("").withRuns(List.of(run('c', 3_600_000)));
    Run failed = run('C', 1).toBuilder().clockLag(ahead.clockLagAt(1)).build();

    assertThat(Exclusions.ofComet(ahead.withRuns(List.of(failed)).mergedInto(ahead).runs()))
        .isPresent();
  }
}
