package dev.graft.engine.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.api.Cost;
import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.PlanEstimate;
import dev.graft.engine.Veto;
import dev.graft.engine.VetoRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplanationTest {
  private static final Estimate SPARK_IS_FASTER = Estimate.of(Cost.of(1, 1000));
  private static final Operator SCAN =
      Operator.builder("CometScan", OperatorKind.SCAN, Engine.COMET).rows(5000).build();
  private static final Operator TRANSITION =
      above(SCAN, "ColumnarToRow", OperatorKind.TRANSITION, Engine.COMET);
  private static final Operator PLAN =
      above(TRANSITION, "Window", OperatorKind.WINDOW, Engine.SPARK);

  @ParameterizedTest
  @CsvSource({
    "observe, OBSERVE, observe mode changes nothing",
    "spark, PIN, pinned by spark.graft.comet.mode",
    "comet, PIN, pinned by spark.graft.comet.mode"
  })
  void aModeThatDoesNotChooseSaysWhatWouldBeChosen(
      String mode, DecisionBasis basis, String reason) {
    Decision decision = decide(mode, Estimate.of(Cost.of(1, 2)));
    assertThat(decision.basis()).isEqualTo(basis);
    assertThat(new Explanation(decision).summary())
        .contains("Reason: " + reason + "; the estimate would choose Spark\n");
  }

  @Test
  void noThresholdOverridesAVeto() {
    Decision decision = decide("choose", SPARK_IS_FASTER, vetoing(Candidate.SPARK));
    assertThat(decision.candidate()).isEqualTo(Candidate.COMET);
    assertThat(new Explanation(decision).summary())
        .contains("Veto: Spark is vetoed, because of a test\n");
  }

  @Test
  void aPinOverridesAVeto() {
    Decision decision = decide("spark", SPARK_IS_FASTER, vetoing(Candidate.SPARK));
    assertThat(decision.candidate()).isEqualTo(Candidate.SPARK);
    assertThat(decision.overriddenVetoes()).hasSize(1);
  }

  @Test
  void aQueryWithEveryCandidateVetoedRunsAsItWouldWithoutGraft() {
    Decision decision =
        decide("choose", SPARK_IS_FASTER, vetoing(Candidate.SPARK), vetoing(Candidate.COMET));
    assertThat(decision.candidate()).isEqualTo(Candidate.COMET);
    assertThat(new Explanation(decision).summary()).contains("Reason: every candidate is vetoed");
  }

  @Test
  void theSummaryGivesTheGrounds() {
    assertThat(new Explanation(decide("choose", Estimate.of(Cost.of(999e6, 1000e6)))).summary())
        .isEqualTo(
            """
            == Graft Analysis ==
            Decision: Spark
            Reason: the estimated speed-up is below the threshold
            Estimator: built in
            Estimated speed-up: 0.99 (threshold 1.0)
            Spark cost: 999.0 ms
            Comet cost: 1,000.0 ms
            Comet operators: 1
            Spark operators: 1
            Transitions: 1
            Estimated rows: 5,000 read, 20 in the result
            Sizes: estimated
            """);
  }

  @ParameterizedTest
  @CsvSource({"1, 2, ColumnarToRow", "2, 1, CometScan"})
  void theOperatorThatPullsHardestDecides(double spark, double comet, String name) {
    Estimate estimate =
        Estimate.of(
            Cost.of(spark, comet),
            Map.of(SCAN, Cost.of(5, 1), TRANSITION, Cost.of(0, 3), PLAN, Cost.of(90, 90)));
    assertThat(new Explanation(decide("choose", estimate)).details())
        .contains("Decided by: " + name);
  }

  private static Decision decide(String mode, Estimate estimate, VetoRule... rules) {
    DecidedQuery query = new DecidedQuery().set("spark.graft.comet.mode", mode);
    query.estimate = PlanEstimate.of(PLAN, estimate, "built in", 1);
    query.source = Evidence.Source.MEMORY;
    query.rules.addAll(List.of(rules));
    return query.decide();
  }

  private static VetoRule vetoing(Candidate vetoed) {
    return candidate ->
        Optional.of(Veto.of(vetoed, Veto.Kind.MEMORY, "of a test"))
            .filter(veto -> candidate.equals(vetoed));
  }

  private static Operator above(Operator input, String name, OperatorKind kind, Engine engine) {
    return Operator.builder(name, kind, engine).rows(20).inputs(List.of(input)).build();
  }
}
