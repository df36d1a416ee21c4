package dev.graft.cost;

import dev.graft.settings.Format;
import dev.graft.settings.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The settings of the cost model. Those without a default take it from {@link BuiltInCosts}. */
public final class CostKeys {
  public static final Setting<Double> DEFAULT_ROW_COUNT =
      Setting.of(
              "spark.comet.cbo.defaultRowCount",
              Format.notNegative(),
              "Rows assumed of a source when statistics and sizes say nothing")
          .withDefault(1e6);

  static final Setting<Double> TRANSITION =
      Setting.of(
          "spark.comet.cbo.cost.transition",
          Format.notNegative(),
          "Nanoseconds to change one word between rows and columns");

  static final Setting<Double> EXPRESSION_COST =
      Setting.of(
          "spark.comet.cbo.exprCost.<Expression>",
          Format.notNegative(),
          "Comet's time over Spark's for the expression of that class, such as `RLike`");

  public static final List<Setting<?>> ALL = all();

  private CostKeys() {}

  static Setting<Double> weight(Work work) {
    return Setting.of(
        "spark.comet.cbo.weight." + work.key,
        Format.notNegative(),
        "Spark's nanoseconds for " + work.unit);
  }

  static Setting<Double> speedup(Work work) {
    return Setting.of(
        "spark.comet.cbo.speedup." + work.key,
        Format.positive(),
        "How many times faster Comet handles " + work.unit);
  }

  private static List<Setting<?>> all() {
    List<Setting<?>> all = new ArrayList<>();
    Collections.addAll(all, DEFAULT_ROW_COUNT, TRANSITION, EXPRESSION_COST);
    for (Work work : Work.values()) {
      Collections.addAll(all, weight(work), speedup(work));
    }
    return Collections.unmodifiableList(all);
  }
}
