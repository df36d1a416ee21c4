package dev.graft.agent.spark.tuning;

import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.plan.DescribedPlan;
import dev.graft.config.Settings;
import dev.graft.engine.Candidate;
import dev.graft.engine.CometVersions;
import dev.graft.engine.Veto;
import dev.graft.engine.VetoRule;
import dev.graft.engine.cost.CostCalculator;
import dev.graft.engine.cost.CostKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The built-in switches, as they apply to one query. */
public final class CometSwitches {
  /** A smaller estimated gain is not worth a second plan, or the chance that the estimate errs. */
  private static final double LEAST_GAIN = 0.04;

  /** No switch makes the rest of a query free, whatever its coefficient says. */
  private static final double MOST_GAIN = 0.9;

  private final DescribedPlan stock;
  private final List<CometSwitch> available;

  /** Takes a test for the keys that the user has set, and for the names that the user has taken. */
  public CometSwitches(DescribedPlan stock, String cometVersion, Predicate<String> isUsersOwn) {
    this.stock = stock;
    this.available =
        all()
            .filter(each -> CometVersions.isAtLeast(cometVersion, each.since))
            .filter(each -> !each.affected(stock).isEmpty())
            .filter(each -> !isUsersOwn.test(each.name) && each.keys().noneMatch(isUsersOwn))
            .collect(toList());
  }

  private static Stream<CometSwitch> all() {
    return Stream.of(
        ArrowInputSwitch.csv(),
        ArrowInputSwitch.json(),
        ArrowInputSwitch.orc(),
        new ShuffleInputSwitch(),
        new RoundRobinSwitch(),
        new SkipPartialSwitch(),
        new RowFilterSwitch(),
        new TopKSwitch(),
        new HashJoinSwitch(),
        new NativeRangeSwitch());
  }

  /** A candidate for each switch that is estimated to be worth it. Takes the cost coefficients. */
  public List<Candidate> promising(Settings settings) {
    List<Candidate> promising = new ArrayList<>();
    if (!available.isEmpty()) {
      CostCalculator costs = new CostCalculator(settings::find);
      double total = costs.total(stock.root).comet();
      for (CometSwitch each : available) {
        double coefficient = settings.find(CostKeys.SWITCH_SAVING.member(each.name)).orElse(0.0);
        double gain = (coefficient * saved(each, costs) - added(each, costs)) / total;
        if (gain >= LEAST_GAIN) {
          promising.add(
              Candidate.withSwitch(each.name, each.settings(stock), Math.min(MOST_GAIN, gain)));
        }
      }
    }
    return promising;
  }

  /** Vetoes a candidate with a switch that is unsafe. Each switch is looked into once. */
  public VetoRule hazards() {
    Map<String, Optional<String>> known = new HashMap<>();
    return candidate ->
        CometSwitch.firstReason(
                available.stream().filter(each -> each.isCheckedIn(candidate)),
                each -> known.computeIfAbsent(each.name, name -> each.hazard(stock)))
            .map(reason -> Veto.of(candidate, Veto.Kind.SWITCH, reason));
  }

  /** What a history may try with tuning off. These candidates set only the switch's flag. */
  public List<Candidate> trials() {
    return available.stream()
        .filter(CometSwitch::isTriedWithoutTuning)
        .map(each -> Candidate.comet(each.name, each.flags()))
        .collect(toList());
  }

  /** For one of {@link #trials}, the candidate whose plan shows whether it has any effect. */
  public static Optional<Candidate> previewOf(Candidate trial) {
    return all()
        .filter(each -> trial.gains().isEmpty() && each.name.equals(trial.name()))
        .findFirst()
        .map(each -> each instanceof HashJoinSwitch ? HashJoinSwitch.withoutLimit(trial) : trial);
  }

  /** The settings of a switch, if it applies to this query. */
  public Optional<Map<String, String>> settingsOf(String name) {
    return named(name).map(each -> each.settings(stock));
  }

  /** The coefficient with which the model predicts a switch's measured time over stock Comet's. */
  public double coefficientOf(String name, double measuredRatio, CostCalculator costs) {
    CometSwitch measured = named(name).orElseThrow(IllegalArgumentException::new);
    double gained = costs.total(stock.root).comet() * (1 - measuredRatio);
    double saved = saved(measured, costs);
    return saved > 0 ? Math.max(0, (gained + added(measured, costs)) / saved) : 0;
  }

  private Optional<CometSwitch> named(String name) {
    return available.stream().filter(each -> each.name.equals(name)).findFirst();
  }

  private double saved(CometSwitch priced, CostCalculator costs) {
    return priced.affected(stock).stream()
        .mapToDouble(each -> priced.saved(each, stock, costs))
        .sum();
  }

  private double added(CometSwitch priced, CostCalculator costs) {
    return priced.affected(stock).stream()
        .mapToDouble(each -> priced.added(each, stock, costs))
        .sum();
  }
}
