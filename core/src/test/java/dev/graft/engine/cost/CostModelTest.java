package dev.graft.engine.cost;

import static dev.graft.api.Engine.COMET;
import static dev.graft.api.Engine.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.graft.api.Column;
import dev.graft.api.Cost;
import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Expression;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.api.ValueType;
import dev.graft.config.RawSetting;
import dev.graft.config.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CostModelTest {
  private static final Column NUMBER = Column.of(ValueType.INTEGER, 8);
  private static final Expression VALUE =
      Expression.of("AttributeReference", ValueType.INTEGER, List.of());

  @Test
  void aCostIsUnitsTimesWeightOverSpeedup() {
    Map<String, Double> coefficients = Map.of("weight.scan", 3.0, "speedup.scan", 2.0);
    assertThat(cost(scan(COMET, 100).build(), coefficients)).isEqualTo(Cost.of(300, 150));
  }

  @Test
  void anOperatorLeftToSparkCostsTheSameInBothPlans() {
    Map<String, Double> coefficients = Map.of("weight.scan", 3.0, "speedup.scan", 2.0);
    assertThat(cost(scan(SPARK, 100).build(), coefficients)).isEqualTo(Cost.of(300, 300));
  }

  @Test
  void aTransitionIsPricedByRowsAndWidth() {
    Operator transition =
        operator(OperatorKind.TRANSITION, COMET, 100, scan(COMET, 100).build())
            .columns(List.of(NUMBER, Column.of(ValueType.TEXT, 24)))
            .build();
    assertThat(cost(transition, Map.of("cost.transition", 2.0))).isEqualTo(Cost.of(0, 800));
  }

  @Test
  void anExpressionsOwnCostBeatsItsFamilys() {
    Expression sum = Expression.of("Add", ValueType.INTEGER, List.of(VALUE, VALUE));
    Operator project =
        operator(OperatorKind.PROJECT, COMET, 100, scan(COMET, 100).build())
            .expressions(List.of(Expression.of("Abs", ValueType.INTEGER, List.of(sum))))
            .build();
    Map<String, Double> coefficients =
        Map.of("weight.expression", 1.0, "speedup.expression", 2.0, "exprCost.Abs", 3.0);
    assertThat(cost(project, coefficients)).isEqualTo(Cost.of(200, 50 + 300));
  }

  @Test
  void subqueriesCountAndAReusedExchangeDoesNot() {
    Operator plan =
        operator(OperatorKind.REUSE, COMET, 1000)
            .subqueries(List.of(scan(COMET, 7).build()))
            .build();
    assertThat(cost(plan, Map.of("weight.scan", 1.0, "weight.task", 10.0, "weight.exchange", 1.0)))
        .isEqualTo(Cost.of(17, 17));
  }

  @Test
  void aFullyNativePlanCanBeSlower() {
    CostModel model =
        new CostModel(Profiles.load("0.12.0", Optional.empty(), problem -> fail(problem)));
    assertThat(model.estimate(broadcastJoin(1000)).speedup()).isLessThan(0.8);
    assertThat(model.estimate(broadcastJoin(1)).speedup())
        .isGreaterThan(model.estimate(broadcastJoin(1000)).speedup());
  }

  @ParameterizedTest
  @CsvSource({"0.95, 1", "1.05, 1", "0.8, 0.8", "1.25, 1.25"})
  void aDifferenceWithinTheUncertaintyReadsAsNone(double speedup, double estimated) {
    Cost cost =
        cost(
            scan(COMET, 100).build(),
            Map.of("weight.scan", 1.0, "speedup.scan", speedup, "uncertainty", 0.1));
    assertThat(Estimate.of(cost).speedup()).isEqualTo(estimated);
  }

  @Test
  void aSourceOfUnknownSizeIsNoGroundForAFallbackUntilTheUserGivesOne() {
    Operator unknown = scan(COMET, 100).sizeUnknown(true).build();
    assertThat(cost(unknown, Map.of("weight.scan", 1.0, "speedup.scan", 0.5)))
        .isEqualTo(Cost.of(100, 100));
    assertThat(
            cost(
                unknown, Map.of("weight.scan", 1.0, "speedup.scan", 0.5, "defaultRowCount", 100.0)))
        .isEqualTo(Cost.of(100, 200));
  }

  @Test
  void noPlanOrCoefficientMakesAnEstimateInfinite() {
    Random random = new Random(2);
    List<OperatorKind> kinds = List.of(OperatorKind.values());
    double[] extremes = {Double.MIN_VALUE, 1e-300, 1, 1e18, 1e300, Double.MAX_VALUE};
    DoubleSupplier coefficient = () -> extremes[random.nextInt(extremes.length)];
    DoubleSupplier amount = () -> random.nextInt(5) == 0 ? 0 : coefficient.getAsDouble();
    for (int round = 0; round < 500; round++) {
      Operator plan = scan(COMET, amount.getAsDouble()).build();
      for (int depth = 0; depth < 4; depth++) {
        OperatorKind kind = kinds.get(random.nextInt(kinds.size()));
        plan =
            operator(kind, COMET, amount.getAsDouble(), plan, plan)
                .tasks(amount.getAsDouble())
                .columns(Collections.nCopies(2, Column.of(ValueType.NESTED, amount.getAsDouble())))
                .expressions(List.of(Expression.of("Abs", ValueType.TEXT, List.of(VALUE))))
                .build();
      }
      Estimate estimate = new CostModel(coefficients(amount, coefficient, Map.of())).estimate(plan);
      assertThat(estimate.speedup()).isFinite().isPositive();
    }
  }

  private static Operator broadcastJoin(int tasks) {
    Operator table = operator(OperatorKind.BROADCAST, COMET, 1e6, scan(COMET, 1e6).build()).build();
    return operator(
            OperatorKind.BROADCAST_JOIN, COMET, 1e6, scan(COMET, 1e6).tasks(tasks).build(), table)
        .tasks(tasks)
        .build();
  }

  private static Operator.Builder scan(Engine engine, double rows) {
    return operator(OperatorKind.SCAN, engine, rows);
  }

  private static Operator.Builder operator(
      OperatorKind kind, Engine engine, double rows, Operator... inputs) {
    return Operator.builder(kind.name(), kind, engine)
        .rows(rows)
        .columns(List.of(NUMBER))
        .inputs(List.of(inputs));
  }

  /** All work is free but that which is given a coefficient. */
  private static Cost cost(Operator plan, Map<String, Double> given) {
    return new CostModel(coefficients(() -> 0, () -> 1, given)).estimate(plan).total();
  }

  private static Settings coefficients(
      DoubleSupplier weight, DoubleSupplier speedup, Map<String, Double> given) {
    List<RawSetting> entries = new ArrayList<>();
    given.forEach((key, value) -> entries.add(entry("spark.comet.cbo." + key, value)));
    entries.add(entry(CostKeys.QUERY.key(), weight.getAsDouble()));
    entries.add(entry(CostKeys.UNCERTAINTY.key(), 0));
    entries.add(entry(CostKeys.TRANSITION.key(), weight.getAsDouble()));
    for (Work work : Work.values()) {
      entries.add(entry(work.weight.key(), weight.getAsDouble()));
      entries.add(entry(work.speedup.key(), speedup.getAsDouble()));
    }
    return Settings.resolve(CostKeys.ALL, entries, problem -> fail(problem));
  }

  private static RawSetting entry(String key, double value) {
    return RawSetting.inSession(key, Double.toString(value));
  }
}
