package dev.graft.agent.spark.tuning;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.Candidate;
import dev.graft.engine.cost.CostCalculator;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Some of Comet's settings that are turned on together, and all that Graft knows about them. */
abstract class CometSwitch {
  /** As EXPLAIN, a history and a profile have it. */
  final String name;

  /** The first Comet on which it was measured, and found safe. */
  final String since;

  private final List<String> flags;

  /** Takes the keys that it sets to true, without {@code spark.comet.}. */
  CometSwitch(String name, String since, String... flags) {
    this.name = name;
    this.since = since;
    this.flags = Arrays.stream(flags).map(flag -> "spark.comet." + flag).collect(toList());
  }

  Map<String, String> settings(DescribedPlan stock) {
    Map<String, String> settings = new HashMap<>();
    flags.forEach(flag -> settings.put(flag, "true"));
    return settings;
  }

  /** If the user has set any of these, the switch is left alone. */
  Stream<String> keys() {
    return flags.stream();
  }

  /** Whether the switch changes how that operator of stock Comet's plan runs. */
  abstract boolean affects(Operator operator, DescribedPlan stock);

  /** The modelled time of the work that it saves at an operator that it affects. */
  abstract double saved(Operator operator, DescribedPlan stock, CostCalculator costs);

  /** The modelled time of the work that it adds there. */
  double added(Operator operator, DescribedPlan stock, CostCalculator costs) {
    return 0;
  }

  /** Why it is unsafe for the query, in words that complete "because". */
  Optional<String> hazard(DescribedPlan stock) {
    return Optional.empty();
  }

  /** Whether it could change the number of written files, or their order of rows. */
  boolean changesFiles(DescribedPlan stock) {
    return false;
  }

  /**
   * Whether it moves work to Comet, which a later action on the same rows may add unsafe work to.
   */
  boolean movesWork() {
    return false;
  }

  /** Comet with only this switch. */
  Candidate candidate(DescribedPlan stock, CostCalculator costs, double gain) {
    return Candidate.withSwitch(name, settings(stock), gain);
  }

  /** The coefficient that holds unless the profile has one. With 0, the switch is never picked. */
  double defaultCoefficient() {
    return 0;
  }

  /** Whether it makes a scan put out fewer rows. */
  boolean skipsRows() {
    return false;
  }

  final List<Operator> affected(DescribedPlan stock) {
    return stock.operators.stream().filter(each -> affects(each, stock)).collect(toList());
  }

  /**
   * The hazard of a switch that Comet reads in each task, whichever query the task's RDD is from.
   */
  static Optional<String> hazardToOtherQueries(DescribedPlan stock) {
    return stock.operators.stream()
        .filter(
            each -> each.name().endsWith("InMemoryTableScan") || each.name().endsWith("RDDScan"))
        .findFirst()
        .map(any -> "it would also hold for the query behind a cache or an RDD");
  }

  /** A copy of an operator, as another engine or algorithm would run it. */
  static Operator.Builder onComet(Operator operator, OperatorKind kind) {
    return Operator.builder(operator.name(), kind, Engine.COMET)
        .rows(operator.rows())
        .tasks(operator.tasks())
        .partitions(operator.partitions())
        .columns(operator.columns())
        .expressions(operator.expressions())
        .inputs(operator.inputs());
  }

  /** The time to change an operator's output between rows and columns. */
  static double transition(Operator operator, CostCalculator costs) {
    return costs.timeOf(
        onComet(operator, OperatorKind.TRANSITION)
            .expressions(emptyList())
            .inputs(singletonList(operator))
            .build());
  }

  /** What a JVM columnar shuffle would save as a native one. */
  static double savedByNativeShuffle(Operator shuffle, CostCalculator costs) {
    return costs.timeOf(shuffle) - costs.timeOf(onComet(shuffle, OperatorKind.EXCHANGE).build());
  }

  static <T> Optional<String> firstReason(Stream<T> items, Function<T, Optional<String>> reason) {
    return items.map(reason).filter(Optional::isPresent).map(Optional::get).findFirst();
  }
}
