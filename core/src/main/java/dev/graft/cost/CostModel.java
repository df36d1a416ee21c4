package dev.graft.cost;

import dev.graft.api.Cost;
import dev.graft.api.CostEstimator;
import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.settings.Settings;
import java.util.HashMap;
import java.util.Map;

/** The built-in estimator: the sum, over all operators, of units of work times their price. */
public final class CostModel implements CostEstimator {
  /** Every factor is capped here, so no product or sum can overflow, whatever the settings. */
  private static final double MOST = 1e60;

  private final Settings settings;

  /** Takes settings that hold every price, as they do when laid over {@link BuiltInCosts}. */
  public CostModel(Settings settings) {
    this.settings = settings;
  }

  @Override
  public Estimate estimate(Operator plan) {
    Map<Operator, Cost> costs = new HashMap<>();
    double spark = 0;
    double comet = 0;
    for (Operator operator : plan.flatten()) {
      Total total = new Total(operator.engine() == Engine.COMET);
      OperatorWork.itemize(operator, total);
      costs.put(operator, Cost.of(total.spark, total.comet));
      spark += total.spark;
      comet += total.comet;
    }
    return Estimate.of(Cost.of(spark, comet), costs);
  }

  private static double times(double first, double second) {
    // Also catches NaN, which is zero times a count that overflowed.
    return first > 0 && second > 0 ? Math.min(first, MOST) * Math.min(second, MOST) : 0;
  }

  /** Prices one operator. One that Comet leaves to Spark costs the same in both plans. */
  private final class Total implements Bill {
    private final boolean converted;
    private double spark;
    private double comet;

    Total(boolean converted) {
      this.converted = converted;
    }

    @Override
    public void add(Work work, double units) {
      charge(sparkTime(work, units), cometShare(work));
    }

    @Override
    public void addCometOnly(Work work, double units) {
      comet += converted ? times(sparkTime(work, units), cometShare(work)) : 0;
    }

    @Override
    public void addExpression(String name, Work family, double units) {
      charge(
          sparkTime(family, units),
          settings.find(CostKeys.EXPRESSION_COST.member(name)).orElse(cometShare(family)));
    }

    @Override
    public void addTransition(double words) {
      // Spark's own transition, above a columnar scan, is part of the scan's weight.
      comet += converted ? times(words, settings.get(CostKeys.TRANSITION)) : 0;
    }

    private void charge(double sparkTime, double cometShare) {
      spark += sparkTime;
      comet += converted ? times(sparkTime, cometShare) : sparkTime;
    }

    private double sparkTime(Work work, double units) {
      return Math.min(MOST, times(units, settings.get(CostKeys.weight(work))));
    }

    private double cometShare(Work work) {
      return 1 / settings.get(CostKeys.speedup(work));
    }
  }
}
