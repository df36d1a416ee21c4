package dev.graft.engine.cost;

import dev.graft.api.Cost;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.config.Setting;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums, over all operators, the units of work times their coefficient. */
@SuppressWarnings("EnumOrdinal") // The ordinals only index arrays, and are never stored.
public final class CostCalculator {
  /** Every factor is capped here, so no product or sum can overflow, whatever the settings. */
  private static final double MOST = 1e60;

  private final Function<Setting<Double>, Optional<Double>> coefficients;
  private final double transition;

  // By the ordinal of the work, and read once, so that pricing an operator looks nothing up.
  private final double[] weights;
  private final double[] cometShares;
  private final Map<String, Optional<Double>> expressionShares = new HashMap<>();

  /** Takes a source that holds every coefficient. */
  public CostCalculator(Function<Setting<Double>, Optional<Double>> coefficients) {
    this.coefficients = coefficients;
    transition = require(CostKeys.TRANSITION);
    weights = Stream.of(Work.values()).mapToDouble(work -> require(work.weight)).toArray();
    cometShares = Stream.of(Work.values()).mapToDouble(work -> 1 / require(work.speedup)).toArray();
  }

  /** The expressions that Comet runs here and that differ too much to share a speed-up. */
  public static Set<String> costlyExpressions(Operator plan) {
    Set<String> names = new TreeSet<>();
    plan.flatten().stream()
        .filter(operator -> operator.engine() == Engine.COMET)
        .flatMap(operator -> operator.expressions().stream())
        .forEach(expression -> ExpressionWork.addCostly(expression, names));
    return names;
  }

  /** The time of one operator, without its inputs, on the engine that it names. */
  public double timeOf(Operator operator) {
    return price(operator).comet;
  }

  /** Takes Comet's plan. Spark would run the same operators, less Comet's transitions. */
  public Cost total(Operator plan) {
    return total(plan, (operator, cost) -> {});
  }

  Cost total(Operator plan, BiConsumer<Operator, Cost> shares) {
    double spark = Math.min(MOST, require(CostKeys.QUERY));
    double comet = spark;
    for (Operator operator : plan.flatten()) {
      Total share = price(operator);
      shares.accept(operator, Cost.of(share.spark, share.comet));
      spark += share.spark;
      comet += share.comet;
    }
    return Cost.of(spark, comet);
  }

  private Total price(Operator operator) {
    Total total = new Total(operator.engine() == Engine.COMET, null);
    OperatorWork.itemize(operator, total);
    return total;
  }

  private double require(Setting<Double> coefficient) {
    return coefficients
        .apply(coefficient)
        .orElseThrow(() -> new IllegalStateException(coefficient.key() + " is unset"));
  }

  private static double times(double first, double second) {
    // Also catches NaN, which is zero times a count that overflowed.
    return first > 0 && second > 0 ? Math.min(first, MOST) * Math.min(second, MOST) : 0;
  }

  /** Adds up one operator. One that Comet leaves to Spark costs the same in both plans. */
  private final class Total implements WorkAccumulator {
    private final boolean converted;
    private double spark;
    private double comet;

    /** Where the time goes, if only Comet does this work. */
    private final @Nullable Total whole;

    Total(boolean converted, @Nullable Total whole) {
      this.converted = converted;
      this.whole = whole;
    }

    @Override
    public void add(Work work, double units) {
      charge(work, units, cometShares[work.ordinal()]);
    }

    @Override
    public WorkAccumulator cometOnly() {
      return whole == null ? new Total(converted, this) : this;
    }

    @Override
    public void addExpression(String name, Work family, double units) {
      Optional<Double> own =
          expressionShares.computeIfAbsent(
              name, any -> coefficients.apply(CostKeys.EXPRESSION_COST.member(name)));
      charge(family, units, own.orElse(cometShares[family.ordinal()]));
    }

    @Override
    public void addTransition(double eightByteUnits) {
      // Spark's own transition, above a columnar scan, is part of the scan's weight.
      comet += converted ? times(eightByteUnits, transition) : 0;
    }

    private void charge(Work work, double units, double cometShare) {
      double sparkTime = Math.min(MOST, times(units, weights[work.ordinal()]));
      if (whole != null) {
        whole.comet += converted ? times(sparkTime, cometShare) : 0;
        return;
      }
      spark += sparkTime;
      comet += converted ? times(sparkTime, cometShare) : sparkTime;
    }
  }
}
