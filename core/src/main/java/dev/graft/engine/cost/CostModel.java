package dev.graft.engine.cost;

import dev.graft.api.Cost;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.config.Settings;
import java.util.HashMap;
import java.util.Map;

/** The built-in estimator. It reports equal costs where it cannot tell the engines apart. */
public final class CostModel {
  private final Settings settings;

  /** Takes settings that hold every coefficient, as they do when laid over a profile. */
  public CostModel(Settings settings) {
    this.settings = settings;
  }

  /** Takes Comet's plan. */
  public Estimate estimate(Operator plan) {
    Map<Operator, Cost> shares = new HashMap<>();
    Cost total = new CostCalculator(settings::find).total(plan, shares::put);
    boolean isDraw =
        isClose(total)
            || (total.comet() > total.spark()
                && shares.keySet().stream().anyMatch(this::hasUnknownSize));
    return Estimate.of(isDraw ? Cost.of(total.spark(), total.spark()) : total, shares);
  }

  private boolean isClose(Cost cost) {
    return Math.max(cost.spark(), cost.comet())
        < Math.min(cost.spark(), cost.comet()) * (1 + settings.get(CostKeys.UNCERTAINTY));
  }

  /** A source of unknown size may be huge, and would then dwarf all that counts against Comet. */
  private boolean hasUnknownSize(Operator operator) {
    return operator.isSizeUnknown() && !settings.isSet(CostKeys.DEFAULT_ROW_COUNT);
  }
}
