package dev.graft.engine.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.graft.api.Column;
import dev.graft.api.Cost;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.api.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CoefficientFitTest {
  @Test
  void recoversTheCoefficientsBehindNoisyTimes() {
    Random random = new Random(4);
    List<CalibrationSample> samples = new ArrayList<>();
    for (int count = 0; count < 40; count++) {
      double rows = Math.pow(10, 3 + 5 * random.nextDouble());
      double tasks = Math.pow(10, 3 * random.nextDouble());
      Operator scan =
          Operator.builder("scan", OperatorKind.SCAN, Engine.COMET)
              .rows(rows)
              .tasks(tasks)
              .columns(List.of(Column.of(ValueType.LONG, 8)))
              .build();
      samples.add(
          CalibrationSample.of(
              "probe",
              scan,
              Cost.of(
                  (5e7 + 30 * rows + 2e6 * tasks) * (1 + 0.05 * random.nextGaussian()),
                  (5e7 + 10 * rows + 4e6 * tasks) * (1 + 0.05 * random.nextGaussian()))));
    }
    CoefficientFit fit = new CoefficientFit(samples);
    Map<String, Double> coefficients = fit.coefficients();
    Map.of(
            "weight.scan",
            30.0,
            "speedup.scan",
            3.0,
            "weight.task",
            2e6,
            "speedup.task",
            0.5,
            "cost.query",
            5e7,
            "speedup.sort",
            1.0)
        .forEach(
            (key, coefficient) ->
                assertThat(coefficients.get("spark.comet.cbo." + key))
                    .as(key)
                    .isCloseTo(coefficient, withinPercentage(10)));
    assertThat(fit.error()).isBetween(0.02, 0.08);
  }
}
