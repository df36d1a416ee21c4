package dev.graft.engine.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictsTest {
  private static final int SETTINGS = 1;

  private QueryHistory history = QueryHistory.empty(QueryFingerprint.of(1, 1));

  @Test
  void aDifferenceOutlivesAnyNumberOfLaterVerdicts() {
    add(Verification.Verdict.DIFFERS, 0);
    IntStream.range(1, 100).forEach(time -> add(Verification.Verdict.VERIFIED, time));
    assertThat(history.verifications()).hasSize(20);
    assertThat(new Verdicts(history, SETTINGS, true).cometVeto()).isPresent();
    assertThat(new Verdicts(history, SETTINGS, true).isDue(Candidate.COMET, 1e9)).isFalse();
  }

  @Test
  void underOtherSettingsADifferenceStandsUnlessItCanBeCheckedAgain() {
    add(Verification.Verdict.DIFFERS, 0);
    assertThat(new Verdicts(history, 2, false).cometVeto()).isPresent();
    assertThat(new Verdicts(history, 2, true).cometVeto()).isEmpty();
    assertThat(new Verdicts(history, 2, true).isDue(Candidate.COMET, 0)).isTrue();
    history =
        history.withVerifications(
            List.of(
                Verification.builder(Verification.Verdict.INCONCLUSIVE, "")
                    .startedAt(1)
                    .candidate("comet")
                    .settings(2)
                    .millis(1)
                    .build()));
    assertThat(new Verdicts(history, 2, true).cometVeto()).isPresent();
  }

  @ParameterizedTest
  @CsvSource({"0.1, 31", "0.01, 304"})
  void aCheckOfThreeRunsIsRepeatedWithinTheShare(double share, int expectedRuns) {
    add(Verification.Verdict.VERIFIED, 0);
    int runs = 0;
    while (runs < 1000 && !new Verdicts(history, SETTINGS, true).isDue(Candidate.COMET, share)) {
      runs++;
      Run run =
          Run.builder()
              .id("" + runs)
              .startedAt(runs)
              .candidate("comet")
              .basis(DecisionBasis.ESTIMATE)
              .estimate(1)
              .threshold(1)
              .inputBytes(1)
              .outcome(Run.Outcome.FINISHED)
              .elapsedMillis(1000)
              .build();
      history = history.withRuns(List.of(run)).mergedInto(history);
    }
    assertThat(runs).isCloseTo(expectedRuns, within(10));
  }

  private void add(Verification.Verdict verdict, long time) {
    history =
        history.withVerifications(
            List.of(
                Verification.builder(verdict, "")
                    .startedAt(time)
                    .candidate("comet")
                    .settings(SETTINGS)
                    .millis(3000)
                    .build()));
  }
}
