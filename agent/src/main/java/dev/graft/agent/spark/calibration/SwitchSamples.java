package dev.graft.agent.spark.calibration;

import dev.graft.agent.spark.tuning.CometSwitches;
import dev.graft.engine.cost.CoefficientFit;
import dev.graft.engine.cost.CostCalculator;
import dev.graft.engine.cost.CostKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** What Comet's switches were measured to save on their probes. */
public final class SwitchSamples {
  private final Map<String, List<ToDoubleFunction<CostCalculator>>> samples = new TreeMap<>();

  SwitchSamples() {}

  /** Takes the switches of the probe, and its time with that switch over its time without. */
  void add(String name, CometSwitches probe, double ratio) {
    samples
        .computeIfAbsent(name, unused -> new ArrayList<>())
        .add(costs -> probe.coefficientOf(name, ratio, costs));
  }

  /** The mean coefficient of each switch, given the other coefficients of the profile. */
  public Map<String, Double> coefficients(Map<String, Double> fitted) {
    CostCalculator costs = CoefficientFit.model(fitted);
    Map<String, Double> coefficients = new TreeMap<>();
    samples.forEach(
        (name, probes) ->
            coefficients.put(
                CostKeys.SWITCH_SAVING.member(name).key(),
                probes.stream()
                    .mapToDouble(probe -> probe.applyAsDouble(costs))
                    .average()
                    .orElse(0)));
    return coefficients;
  }
}
