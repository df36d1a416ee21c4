package dev.graft.engine.cost;

import dev.graft.config.Setting;
import dev.graft.config.ValueFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The settings of the cost model. Those without a default take it from a profile. */
public final class CostKeys {
  public static final Setting<Double> DEFAULT_ROW_COUNT =
      Setting.of(
              "spark.comet.cbo.defaultRowCount",
              ValueFormat.notNegative(),
              "Rows assumed of a source of unknown size. Until you set it, no such query is"
                  + " estimated to be slower on Comet")
          .withDefault(1e6);

  public static final Setting<Double> UNCERTAINTY =
      Setting.of(
          "spark.comet.cbo.uncertainty",
          ValueFormat.notNegative(),
          "Costs that differ by less than this share count as equal");

  public static final Setting<Double> TRANSITION =
      Setting.of(
          "spark.comet.cbo.cost.transition",
          ValueFormat.notNegative(),
          "Nanoseconds to change 8 bytes between rows and columns");

  public static final Setting<Double> QUERY =
      Setting.of(
          "spark.comet.cbo.cost.query",
          ValueFormat.notNegative(),
          "Nanoseconds that any query takes, on either engine");

  public static final Setting<Double> EXPRESSION_COST =
      Setting.of(
          "spark.comet.cbo.exprCost.<Expression>",
          ValueFormat.notNegative(),
          "Comet's time over Spark's for the expression of that class, such as `RLike`");

  public static final Setting<Double> SWITCH_SAVING =
      Setting.of(
          "spark.comet.cbo.switch.<name>",
          ValueFormat.notNegative(),
          "The time that the switch of that name saves, over the time of the work that it is modelled to save");

  public static final List<Setting<?>> ALL = define();

  private CostKeys() {}

  private static List<Setting<?>> define() {
    List<Setting<?>> all = new ArrayList<>();
    Collections.addAll(
        all, DEFAULT_ROW_COUNT, UNCERTAINTY, TRANSITION, QUERY, EXPRESSION_COST, SWITCH_SAVING);
    for (Work work : Work.values()) {

      Collections.addAll(all, work.weight, work.speedup);
    }
    return Collections.unmodifiableList(all);
  }
}
