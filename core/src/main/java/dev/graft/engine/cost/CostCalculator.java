package dev.graft.engine.cost;

import dev.graft.api.Cost;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.config.Setting;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sums, over all operators, the units of work times their coefficient. */
public final class CostCalculator {
  /** Every factor is capped here, so no product or sum can overflow, whatever the settings. */
  private static final double MOST = 1e60;

  private final CostCoefficients coefficients;

  /** Takes a source that holds every coefficient. */
  public CostCalculator(Function<Setting<Double>, Optional<Double>> coefficients) {
    this.coefficients = new CostCoefficients(coefficients);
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
    Total share = new Total(operator.engine() == Engine.COMET, null);
    OperatorWork.itemize(operator, share);
    return share.comet;
  }

  /** Takes Comet's plan. Spark would run the same operators, less Comet's transitions. */
  public Cost total(Operator plan) {
    return total(plan, (operator, cost) -> {});
  }

  Cost total(Operator plan, BiConsumer<Operator, Cost> shares) {
    double spark = Math.min(MOST, coefficients.query);
    double comet = spark;
    for (Operator operator : plan.flatten()) {
      Total share = new Total(operator.engine() == Engine.COMET, null);
      OperatorWork.itemize(operator, share);
      shares.accept(operator, Cost.of(share.spark, share.comet));
      spark += share.spark;
      comet += share.comet;
    }
    return Cost.of(spark, comet);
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
      charge(sparkTime(work, units), coefficients.cometShare(work));
    }

    @Override
    public WorkAccumulator cometOnly() {
      return whole == null ? new Total(converted, this) : this;
    }

    @Override
    public void addExpression(String name, Work family, double units) {
      charge(sparkTime(family, units), coefficients.cometShare(name, family));
    }

    @Override
    public void addTransition(double eightByteUnits) {
      // Spark's own transition, above a columnar scan, is part of the scan's weight.
      comet += converted ? times(eightByteUnits, coefficients.transition) : 0;
    }

    private void charge(double sparkTime, double cometShare) {
      if (whole != null) {
        whole.comet += converted ? times(sparkTime, cometShare) : 0;
        return;
      }
      spark += sparkTime;
      comet += converted ? times(sparkTime, cometShare) : sparkTime;
    }

    private double sparkTime(Work work, double units) {
      return Math.min(MOST, times(units, coefficients.weight(work)));
    }
  }
}
