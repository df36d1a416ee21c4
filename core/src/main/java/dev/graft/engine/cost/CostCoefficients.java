package dev.graft.engine.cost;

import static java.util.Objects.requireNonNull;

import dev.graft.config.Setting;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The model's numbers, read once, so that pricing an operator parses nothing. */
final class CostCoefficients {
  final double transition;
  final double query;

  private final Map<Work, Double> weights = new EnumMap<>(Work.class);
  private final Map<Work, Double> shares = new EnumMap<>(Work.class);
  private final Function<Setting<Double>, Optional<Double>> source;

  CostCoefficients(Function<Setting<Double>, Optional<Double>> source) {
    this.source = source;
    transition = require(CostKeys.TRANSITION);
    query = require(CostKeys.QUERY);
    for (Work work : Work.values()) {
      weights.put(work, require(CostKeys.weight(work)));
      shares.put(work, 1 / require(CostKeys.speedup(work)));
    }
  }

  /** Spark's nanoseconds for a unit. */
  double weight(Work work) {
    return requireNonNull(weights.get(work));
  }

  /** Comet's time over Spark's. */
  double cometShare(Work work) {
    return requireNonNull(shares.get(work));
  }

  double cometShare(String expression, Work family) {
    return source.apply(CostKeys.EXPRESSION_COST.member(expression)).orElse(cometShare(family));
  }

  private double require(Setting<Double> coefficient) {
    return source
        .apply(coefficient)
        .orElseThrow(() -> new IllegalStateException(coefficient.key() + " is unset"));
  }
}
