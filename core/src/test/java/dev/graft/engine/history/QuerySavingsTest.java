package dev.graft.engine.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.graft.engine.DecisionBasis;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class QuerySavingsTest {
  private final List<Run> runs = new ArrayList<>();

  @Test
  void theTimeOnCometIsScaledToTheRunsOwnInput() {
    add(run("comet", DecisionBasis.ESTIMATE, 1000));
    add(run("spark", DecisionBasis.HISTORY, 1500).inputBytes(2e9));
    assertThat(savings().onComet(savings().last)).hasValueCloseTo(2000.0, within(1e-6));
  }

  @Test
  void withNoRunOnCometThereIsNothingToCompareWith() {
    add(run("spark", DecisionBasis.ESTIMATE, 1000));
    assertThat(savings().onComet(savings().last)).isEmpty();
    assertThat(savings().choice()).isEqualTo("spark");
  }

  @Test
  void aPinnedEngineStaysTheChoice() {
    add(run("comet", DecisionBasis.PIN, 1000));
    assertThat(savings().choice()).isEqualTo("comet");
    assertThat(savings().reason()).startsWith("Pinned");
  }

  @Test
  void anObservedQueryThatLearnedCometWouldNotChange() {
    add(run("comet", DecisionBasis.HISTORY, 1000));
    add(run("comet", DecisionBasis.OBSERVE, 1000));

    assertThat(savings().wouldChange()).isFalse();
  }

  @Test
  void anObservedQueryShowsWhatSparkWouldSaveInTheRunsThatFinished() {
    add(run("comet", DecisionBasis.OBSERVE, 1000).estimate(0.25));
    add(run("comet", DecisionBasis.OBSERVE, 300).outcome(Run.Outcome.FAILED));
    add(run("comet", DecisionBasis.OBSERVE, 2000).estimate(1));
    assertThat(savings().wouldChange()).isFalse();
    add(run("comet", DecisionBasis.OBSERVE, 1000));

    assertThat(savings().wouldChange()).isTrue();
    assertThat(savings().choice()).isEqualTo("comet");
    assertThat(savings().reason())
        .startsWith("Observed only. Comet's speed-up is estimated at 0.50");
    assertThat(savings().millis()).isEqualTo(4000);
    assertThat(savings().wouldSaveMillis()).isEqualTo(750 + 500);
  }

  @Test
  void aSavingIsAgainstTheNearestRunsOnComet() {
    for (int run = 0; run < 12; run++) {
      add(run("comet", DecisionBasis.ESTIMATE, run < 7 ? 9000 : 1000));
    }
    add(run("spark", DecisionBasis.HISTORY, 600));
    assertThat(savings().onComet(savings().last)).hasValueCloseTo(1000.0, within(1e-6));
  }

  private QuerySavings savings() {
    return new QuerySavings(QueryHistory.of(QueryFingerprint.of(1, 1e9), "job", List.of(), runs));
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
        .estimate(0.5)
        .threshold(1)
        .inputBytes(1e9);
  }
}
