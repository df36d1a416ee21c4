package dev.graft.apps.benchmark;

import static dev.graft.apps.benchmark.SessionSetup.COMET;
import static dev.graft.apps.benchmark.SessionSetup.GRAFT;
import static dev.graft.apps.benchmark.SessionSetup.SPARK;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void luckDoesNotMakeTheBetterEngineLookBetter() {
    List<Double> luckyFirst = List.of(90.0, 90.0, 110.0, 110.0);
    List<Double> luckyLast = List.of(110.0, 110.0, 90.0, 90.0);
    assertThat(query(times(luckyFirst, luckyLast, luckyLast), Map.of()).betterTime())
        .isEqualTo(110);
  }

  @Test
  void theOrderWithinARoundFavoursNobody() {
    List<Double> first = List.of(110.0, 90.0, 110.0, 90.0);
    List<Double> second = List.of(90.0, 110.0, 90.0, 110.0);
    assertThat(query(times(first, second, second), Map.of()).betterTime()).isEqualTo(100);
  }

  @Test
  void onlyALossThatARerunConfirmsCounts() {
    Map<SessionSetup, List<Double>> loss =
        times(nCopies(4, 100.0), nCopies(4, 200.0), nCopies(4, 100.0));
    Report report =
        new Report(
            List.of(
                query(loss, times(List.of(100.0), List.of(180.0), List.of(120.0))),
                query(loss, times(List.of(100.0), List.of(105.0), List.of(500.0)))));
    assertThat(report.regret(query -> query.time(COMET))).isEqualTo(2);
    assertThat(report.shareWonBack()).isEqualTo(0.75);
    assertThat(report.estimateError()).isEqualTo(1);
  }

  private static Measurement query(
      Map<SessionSetup, List<Double>> rounds, Map<SessionSetup, List<Double>> rerun) {
    return new Measurement("query", 1, false, Map.of(), rounds, rerun);
  }

  private static Map<SessionSetup, List<Double>> times(
      List<Double> spark, List<Double> comet, List<Double> graft) {
    return Map.of(SPARK, spark, COMET, comet, GRAFT, graft);
  }
}
