package dev.graft.engine.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.graft.engine.DecisionBasis;
import dev.graft.engine.Failure;
import dev.graft.engine.history.QueryDetails;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class QueryReportTest {
  private static final Optional<Failure> FAILURE =
      Optional.of(Failure.of("CometNativeException", Failure.Cause.ENGINE));

  private final List<Run> runs = new ArrayList<>();

  @Test
  void theNetGainIsWhatIsLeftAfterTrialsFailuresAndPlanning() {
    add(run("comet", DecisionBasis.ESTIMATE, 1000).planningMillis(10));
    add(run("spark", DecisionBasis.TRIAL, 1700));
    add(run("top-k", DecisionBasis.HISTORY, 600));
    add(run("other", DecisionBasis.TRIAL, 200).outcome(Run.Outcome.FAILED).failure(FAILURE));

    NetGain net = report().net;
    assertThat(net.millis).isCloseTo(-10 - 700 + 400 - 200, within(1e-6));
    assertThat(net.measuredMillis).isCloseTo(-700 + 400, within(1e-6));
    assertThat(net.uncertaintyMillis).isBetween(100.0, 1000.0);
    assertThat(report().problems)
        .map(problem -> problem.kind + " " + problem.causedByGraft)
        .containsExactly("FAILURE true", "EXCLUSION true");
  }

  @Test
  void withNoRunOnStockCometNoGainIsClaimed() {
    add(run("top-k", DecisionBasis.ESTIMATE, 800));
    assertThat(report().net.millis).isZero();
    assertThat(report().net.uncertaintyMillis).isZero();
  }

  @Test
  void aPinnedEngineIsNoneOfGraftsDoing() {
    add(run("comet", DecisionBasis.PIN, 1000));
    add(run("spark", DecisionBasis.PIN, 500));
    assertThat(report().net.millis).isZero();
    assertThat(report().advice).isEmpty();
  }

  @Test
  void theModelCountsAllQueriesAndKeepsTheCostliest() {
    ReportModel model = new ReportModel();
    for (int shape = 1; shape <= 1500; shape++) {
      runs.clear();
      add(run("comet", DecisionBasis.ESTIMATE, Math.floorDiv(shape, 2)).engine("comet"));
      model.add(
          new QueryReport(QueryHistory.of(QueryFingerprint.of(shape, 1), "job", List.of(), runs)));
    }
    assertThat(model.totals.queryCount).isEqualTo(1500);
    assertThat(model.queries).hasSize(1000);
    assertThat(model.queries.first().millis).isEqualTo(750);
    assertThat(model.queries.last().millis).isEqualTo(250);
    assertThat(model.advice())
        .singleElement()
        .satisfies(
            group -> assertThat(group.queryCount).isEqualTo(1500),
            group -> assertThat(group.fingerprints()).hasSize(20));
  }

  @Test
  void aRetryCostsItsFirstAttempt() {
    add(run("comet", DecisionBasis.ESTIMATE, 300).outcome(Run.Outcome.FAILED).failure(FAILURE));
    add(run("spark", DecisionBasis.RETRY, 1000));
    assertThat(report().net.millis).isEqualTo(-300);
    assertThat(report().problems)
        .map(problem -> problem.kind)
        .containsExactly(Problem.Kind.RETRY, Problem.Kind.EXCLUSION);
  }

  @Test
  void retryIsNotAdvisedForAQueryThatFailsOnSparkToo() {
    add(run("comet", DecisionBasis.ESTIMATE, 300).outcome(Run.Outcome.FAILED).failure(FAILURE));
    assertThat(report().advice)
        .flatMap(advice -> advice.lines)
        .containsExactly("spark.graft.retry.enabled true");
    add(run("spark", DecisionBasis.FAILURE, 300).outcome(Run.Outcome.FAILED).failure(FAILURE));
    assertThat(report().advice).isEmpty();
  }

  @Test
  void aSwitchThatOnlyTheOrderOfRowsKeepsOffIsAdvisedByItsKey() {
    QueryDetails.UnusedSwitch unused =
        QueryDetails.UnusedSwitch.of(
            "csv-input",
            0.3,
            Map.of("spark.comet.convert.csv.enabled", "true"),
            "RowNumber depends on the order of rows");
    add(
        run("comet", DecisionBasis.OBSERVE, 1000)
            .details(Optional.of(QueryDetails.builder().unusedSwitches(List.of(unused)).build())));
    assertThat(report().advice)
        .singleElement()
        .satisfies(
            advice -> {
              assertThat(advice.lines).containsExactly("spark.comet.convert.csv.enabled true");
              assertThat(advice.gainMillis).isCloseTo(300, within(1e-6));
            });
  }

  private QueryReport report() {
    return new QueryReport(QueryHistory.of(QueryFingerprint.of(1, 1e9), "job", List.of(), runs));
  }

  private void add(Run.Builder run) {
    runs.add(run.id("" + runs.size()).startedAt(runs.size()).build());
  }

  private static Run.Builder run(String candidate, DecisionBasis basis, double millis) {
    return Run.builder()
        .candidate(candidate)
        .basis(basis)
        .millis(millis)
        .outcome(Run.Outcome.FINISHED)
        .estimate(2)
        .threshold(1)
        .inputBytes(1e9);
  }
}
