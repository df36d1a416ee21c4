package dev.graft.engine.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.VetoRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerdictsTest {
  private static final VerdictKey KEY = VerdictKey.of(1, 1);
  private static final VerdictKey OTHER_SETTINGS = VerdictKey.of(2, 1);
  private static final VerdictKey OTHER_LITERALS = VerdictKey.of(1, 2);

  private QueryHistory history = QueryHistory.empty(QueryFingerprint.of(1, 1));

  @Test
  void aDifferenceOutlivesAnyNumberOfLaterVerdicts() {
    add(Verification.Verdict.DIFFERS, 0);
    IntStream.range(1, 200).forEach(time -> add(Verification.Verdict.VERIFIED, time));
    assertThat(history.verifications()).hasSize(100);
    assertThat(new Verdicts(history, KEY, true).differences()).hasSize(1);
    assertThat(new Verdicts(history, KEY, true).isDue(Candidate.COMET, 1e9)).isFalse();
  }

  @Test
  void underOtherSettingsADifferenceStandsUnlessItCanBeCheckedAgain() {
    add(Verification.Verdict.DIFFERS, 0);
    assertThat(new Verdicts(history, OTHER_SETTINGS, false).differences()).hasSize(1);
    assertThat(new Verdicts(history, OTHER_SETTINGS, true).differences()).isEmpty();
    assertThat(new Verdicts(history, OTHER_SETTINGS, true).isDue(Candidate.COMET, 0)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"comet", "hash-join"})
  void aDifferenceStandsIfTheNewCheckIsInconclusive(String checked) {
    add(Verification.Verdict.DIFFERS, 0);
    add(Verification.Verdict.INCONCLUSIVE, 1, checked, OTHER_SETTINGS);
    assertThat(new Verdicts(history, OTHER_SETTINGS, true).differences()).hasSize(1);
  }

  @Test
  void agreementCountsOnlyForItsOwnLiteralsAndADifferenceForAll() {
    add(Verification.Verdict.VERIFIED, 0);
    assertThat(new Verdicts(history, KEY, true).isDue(Candidate.COMET, 0)).isFalse();
    assertThat(new Verdicts(history, OTHER_LITERALS, true).isDue(Candidate.COMET, 0)).isTrue();

    add(Verification.Verdict.DIFFERS, 1, "comet", OTHER_LITERALS);
    assertThat(new Verdicts(history, KEY, true).differences()).hasSize(1);
  }

  @Test
  void aSwitchThatDiffersIsVetoedAmongOthersToo() {
    Candidate hashJoin = Candidate.withSwitch("hash-join", Map.of("a", "true"), 0.1);
    Candidate topK = Candidate.withSwitch("top-k", Map.of("b", "true"), 0.1);
    add(Verification.Verdict.DIFFERS, 0, "hash-join", KEY);
    VetoRule verdicts =
        Exclusions.of(List.of(), List.of(), Optional.of(new Verdicts(history, KEY, false))).get(0);
    assertThat(verdicts.check(topK.and(hashJoin))).isPresent();
    assertThat(verdicts.check(topK)).isEmpty();
    assertThat(verdicts.check(Candidate.COMET)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0.1, 31", "0.01, 304"})
  void aCheckOfThreeRunsIsRepeatedWithinTheShare(double share, int expectedRuns) {
    add(Verification.Verdict.VERIFIED, 0);
    int runs = 0;
    while (runs < 1000 && !new Verdicts(history, KEY, true).isDue(Candidate.COMET, share)) {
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
    add(verdict, time, "comet", KEY);
  }

  private void add(Verification.Verdict verdict, long time, String candidate, VerdictKey key) {
    history =
        history.withVerifications(
            List.of(
                Verification.builder(verdict, "")
                    .startedAt(time)
                    .candidate(candidate)
                    .key(key)
                    .millis(3000)
                    .build()));
  }
}
