package dev.graft.engine.history;

import static dev.graft.engine.Candidate.COMET;
import static dev.graft.engine.Candidate.SPARK;
import static dev.graft.engine.history.Simulation.times;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.api.Engine;
import dev.graft.config.RawSetting;
import dev.graft.engine.Candidate;
import dev.graft.engine.CandidateGenerator;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.Recommendation;
import dev.graft.engine.history.Run.Outcome;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LearningPolicyTest {
  private final Simulation query = new Simulation(0, 0);

  @Test
  void theEstimateDecidesFirstThenTrialsThenTheHistory() {
    query.run(7, times(2000, 1000));
    assertThat(query.runs.stream().map(run -> run.candidate() + " " + run.basis()))
        .containsExactly(
            "comet ESTIMATE",
            "comet ESTIMATE",
            "spark TRIAL",
            "comet HISTORY",
            "spark TRIAL",
            "spark HISTORY",
            "spark HISTORY");
    assertThat(query.next().evidence())
        .matches("4 runs of spark; comet took 2.00 times as long \\(\\+/- \\d%\\) in 3 runs");
  }

  @Test
  void aHopelessAlternativeIsNeverTried() {
    query.estimate = 3;
    assertThat(query.run(200, times(1000, 3000)).trials()).isEmpty();
  }

  @Test
  void aClearLoserIsTriedOnce() {
    assertThat(query.run(30, times(1000, 1800)).trials()).hasSize(1);
  }

  @Test
  void aWrongFallbackIsUndone() {
    query.estimate = 0.7;
    assertThat(query.next().candidate()).isEqualTo(SPARK);
    assertThat(query.run(40, times(1000, 2000)).settled()).isEqualTo(COMET);
  }

  @ParameterizedTest
  @CsvSource({"1, comet", "1.9, spark", "1e100, spark", "0, comet"})
  void theThresholdAppliesToTheMeasuredSpeedup(double threshold, String settled) {
    query.estimate = 2;
    query.threshold = threshold;
    assertThat(query.run(30, times(1000, 1300)).settled().name()).isEqualTo(settled);
  }

  @Test
  void aNewThresholdAppliesAtOnce() {
    query.run(8, times(2000, 1000)).threshold = 0;
    assertThat(query.next().candidate()).isEqualTo(COMET);
  }

  @ParameterizedTest
  @EnumSource(names = {"STARTED", "FAILED"})
  void aTrialThatFailsOrNeverReportsBackBarsItsCandidateForGood(Outcome outcome) {
    query.run(2, times(2000, 1000)).record(query.next(), outcome, 10);
    assertThat(query.run(3 * QueryHistory.MAX_RUNS, times(2000, 1000)).trials()).hasSize(1);
    assertThat(query.next().evidence()).endsWith("spark failed, or has not reported back");
  }

  @Test
  void aCancelledTrialBarsNothingAndProvesNothing() {
    query.run(2, times(1000, 1800)).record(query.next(), Outcome.CANCELLED, 10);
    assertThat(query.next().evidence()).isEqualTo("2 runs of comet");
    assertThat(query.run(2, times(1000, 1800)).trials()).hasSize(2);
  }

  @Test
  void aChoiceThatFailsIsSetAsideAndExcludedIfItFailsAgain() {
    query.run(8, times(2000, 1000)).record(query.next(), Outcome.FAILED, 10);
    assertThat(query.run(9, times(2000, 1000)).settled()).isEqualTo(COMET);
    assertThat(query.run(1, times(2000, 1000)).settled()).isEqualTo(SPARK);
    query.record(query.next(), Outcome.FAILED, 10);
    assertThat(query.run(50, times(2000, 1000)).settled()).isEqualTo(COMET);
  }

  @Test
  void aChoiceThatIsLongOverdueIsSetAside() {
    query.estimate = 0.2;
    query.record(query.next(), Outcome.STARTED, 0);

    query.waitUntil(MINUTES.toMillis(10));
    assertThat(query.settled()).isEqualTo(SPARK);
    query.waitUntil(MINUTES.toMillis(10) + 1);
    assertThat(query.settled()).isEqualTo(COMET);
  }

  @Test
  void anOverdueChoiceStaysIfStockCometHasFailed() {
    query.estimate = 0.99;
    query.run(2, times(1000, 1000)).record(query.next(), Outcome.FAILED, 0);
    query.record(query.next(), Outcome.STARTED, 0);

    query.waitUntil(MINUTES.toMillis(60));

    assertThat(query.settled()).isEqualTo(SPARK);
  }

  @Test
  void runsThatFailTogetherCountAsOneFailure() {
    Recommendation both = query.run(8, times(2000, 1000)).next();
    query.record(both, Outcome.FAILED, 10);
    query.record(both, Outcome.FAILED, 10);

    assertThat(query.settled()).isEqualTo(COMET);
    assertThat(query.run(10, times(2000, 1000)).settled()).isEqualTo(SPARK);
  }

  @Test
  void aCancelledRunDoesNotRedeemAChoiceThatFailed() {
    query.run(8, times(2000, 1000)).record(query.next(), Outcome.FAILED, 10);
    query.run(10, times(2000, 1000)).record(query.next(), Outcome.CANCELLED, 10);
    assertThat(query.settled()).isEqualTo(SPARK);

    query.record(query.next(), Outcome.FAILED, 10);
    assertThat(query.run(50, times(2000, 1000)).settled()).isEqualTo(COMET);
  }

  @Test
  void aWayWhoseTrialsKeepBeingCancelledIsLeftAlone() {
    query.run(2, times(1000, 1800)).record(query.next(), Outcome.CANCELLED, 10);
    query.run(1, times(1000, 1800)).record(query.next(), Outcome.CANCELLED, 10);

    assertThat(query.run(90, times(1000, 1800)).trials()).hasSize(2);
  }

  @Test
  void aBarHoldsAgainstANewEstimate() {
    query.estimate = 0.99;
    query.run(2, times(1000, 1000)).record(query.next(), Outcome.STARTED, 0);
    query.estimate = 2;
    assertThat(query.next().candidate()).isEqualTo(SPARK);
  }

  @Test
  void aDisastrousTrialIsNeverForgotten() {
    assertThat(query.run(5 * QueryHistory.MAX_RUNS, times(1000, 20_000)).trials()).hasSize(1);
  }

  @Test
  void aJobThatRunsItsQueryTwiceLearnsToo() {
    for (int run = 0; run < 16; run++) {
      query.coldEngines.addAll(EnumSet.allOf(Engine.class));
      query.run(2, times(2000, 1000));
    }
    assertThat(query.settled()).isEqualTo(SPARK);
  }

  @Test
  void aColdFirstRunDoesNotCountAgainstWarmOnes() {
    query.cold = true;
    query.run(1, times(9000, 9000)).cold = false;
    query.run(9, times(1000, 1200));
    assertThat(query.switches()).isZero();
    assertThat(query.next().evidence()).contains("spark took 1.20 times");
  }

  @Test
  void aGrowingInputIsNotTakenForASlowerChoice() {
    for (int run = 0; run < 6; run++) {
      query.inputBytes *= 1.2;
      query.run(1, times(query.inputBytes / 1e6, query.inputBytes / 2e6));
    }
    assertThat(query.next().evidence()).contains("comet took 2.00 times");
  }

  @Test
  void noBudgetMeansNoTrials() {
    query.settings =
        Simulation.settings(
            RawSetting.inSession(HistoryKeys.BUDGET_RUNS.key(), "0"),
            RawSetting.inSession(HistoryKeys.BUDGET_SHARE.key(), "0"));
    assertThat(query.run(120, times(2000, 1000)).trials()).isEmpty();
  }

  @Test
  void theLikeliestWinnerIsTriedFirst() {
    query.offered = List.of(COMET, SPARK, Simulation.TUNED);
    query.run(2, times(1000, 1000));
    assertThat(query.next().candidate()).isEqualTo(Simulation.TUNED);
    query.offered = List.of(COMET, Simulation.TUNED, SPARK);
    query.estimate = 0.8;
    query.threshold = 0.8;
    assertThat(query.next().candidate()).isEqualTo(Simulation.TUNED);
  }

  @Test
  void ofTwoWinnersTheFasterIsChosen() {
    query.offered = List.of(COMET, SPARK, Simulation.TUNED);
    for (int round = 0; round < 3; round++) {
      for (Candidate candidate : query.offered) {
        DecisionBasis basis =
            candidate.equals(COMET) ? DecisionBasis.ESTIMATE : DecisionBasis.TRIAL;
        query.record(
            Recommendation.of(candidate, basis, "", ""),
            Outcome.FINISHED,
            3000 - 1000 * query.offered.indexOf(candidate));
      }
    }
    assertThat(query.settled()).isEqualTo(Simulation.TUNED);
  }

  @Test
  void aChoiceThatIsNoLongerOfferedIsDropped() {
    query.offered = List.of(COMET, Simulation.TUNED);
    query.run(8, (candidate, run) -> candidate.equals(COMET) ? 2000 : 1000);
    assertThat(query.settled()).isEqualTo(Simulation.TUNED);
    query.offered = List.of(COMET);
    assertThat(query.settled()).isEqualTo(COMET);
  }

  @Test
  void aTrialOnAnEngineThatIsStillColdDoesNotDecide() {
    query.coldEngines.addAll(EnumSet.allOf(Engine.class));
    query.run(
        12,
        (candidate, run) ->
            candidate.equals(COMET)
                ? 1500
                : query.coldEngines.contains(Engine.SPARK) ? 6500 : 1100);
    assertThat(query.settled()).isEqualTo(SPARK);
  }

  @Test
  void theLessLikelyAWinTheMoreRunsMustRepayItsTrial() {
    query.estimate = 1.5;
    assertThat(query.run(10, times(1500, 1000)).trials()).isEmpty();
    assertThat(query.run(50, times(1500, 1000)).settled()).isEqualTo(SPARK);
  }

  @Test
  void theFirstTenRunsMakeNoTrialAgainstASwitch() {
    for (double gain : new double[] {0.05, 0.1, 0.3, 0.8}) {
      Simulation tuned = new Simulation(0, 0);
      tuned.offered = List.of(COMET, Candidate.withSwitch("top-k", Map.of("key", "true"), gain));
      assertThat(tuned.run(10, (candidate, run) -> 1000).trials()).isEmpty();
    }
  }

  @Test
  void switchesThatHaveFailedStayOffWhenAnotherJoinsThem() {
    Candidate failing = Candidate.withSwitch("top-k", Map.of("key", "true"), 0.5);
    query.offered = List.of(COMET, failing);
    query.record(query.next(), Outcome.FAILED, 10);
    query.offered =
        CandidateGenerator.combine(
            List.of(failing, Candidate.withSwitch("row-filter", Map.of("other", "true"), 0.5)),
            any -> Optional.empty());
    query.offered.add(0, COMET);
    assertThat(query.settled()).isEqualTo(COMET);
  }
}
