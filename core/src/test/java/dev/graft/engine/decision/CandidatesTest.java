package dev.graft.engine.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.api.Cost;
import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.Candidate;
import dev.graft.engine.Feature;
import dev.graft.engine.PlanEstimate;
import dev.graft.engine.Veto;
import dev.graft.engine.VetoRule;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CandidatesTest {
  private static final Candidate TWO =
      Candidate.withSwitch("two", Map.of("spark.comet.b", "2"), 0.2);
  private static final Candidate UNSAFE =
      Candidate.withSwitch("unsafe", Map.of("spark.comet.c", "3"), 0.9);

  private final DecidedQuery query = new DecidedQuery();

  @Test
  void theSwitchesThatAreNotVetoedCombineIntoOneCandidate() {
    query.features.add(Feature.TUNING);
    query.switches.addAll(List.of(TWO, UNSAFE, DecidedQuery.TUNED));
    query.rules.add(VetoRule.against(UNSAFE::equals, Veto.Kind.SWITCH, ""));

    List<Candidate> candidates = query.offered();

    assertThat(candidates)
        .map(Candidate::name)
        .containsExactly("comet", "spark", "tuned+two", "unsafe");
    assertThat(candidates.get(2).settings())
        .isEqualTo(Map.of("spark.comet.a", "1", "spark.comet.b", "2"));
    assertThat(candidates.get(2).relativeCost()).isEqualTo(0.4);
  }

  @ParameterizedTest
  @CsvSource({"2, tuned", "0.6, tuned", "0.4, spark"})
  void theThresholdAppliesToTheTunedCandidate(double stockSpeedup, String best) {
    assertThat(
            PlanEstimate.best(
                    List.of(Candidate.COMET, Candidate.SPARK, DecidedQuery.TUNED), stockSpeedup, 1)
                .name())
        .isEqualTo(best);
  }

  @Test
  void aPlanThatCometLeavesAloneIsNotTriedOnSpark() {
    query.estimate =
        PlanEstimate.of(
            Operator.builder("Range", OperatorKind.OTHER, Engine.SPARK).build(),
            Estimate.of(Cost.of(1, 2)),
            "",
            1);

    assertThat(query.offered()).containsExactly(Candidate.COMET);
  }

  @Test
  void anEmptyValueAddsNoCandidate() {
    assertThat(configured("")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.comet.a=1  # larger",
        "spark.comet.a=\"1\"",
        "spark.comet.a='1' # , spark.comet.b=2"
      })
  void quotesAndCommentsAreNoPartOfACandidate(String value) {
    assertThat(configured(value).get(0).settings()).isEqualTo(Map.of("spark.comet.a", "1"));
  }

  @Test
  void aUsersCandidateIsNamedAfterItsSettings() {
    Candidate first = configured("spark.comet.a = x,y, spark.comet.b=2").get(0);

    assertThat(first.settings()).isEqualTo(Map.of("spark.comet.a", "x,y", "spark.comet.b", "2"));
    assertThat(configured("spark.comet.a=z").get(0).name())
        .startsWith("big@")
        .isNotEqualTo(first.name());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.comet.a",
        "spark.sql.a=1",
        "spark.comet.a=1, batchSize=2",
        "spark.comet.a=1, spark.comet.a=2"
      })
  void aMalformedCandidateIsRefused(String value) {
    assertThat(query.set("spark.graft.candidate.big", value).offered())
        .allMatch(Candidate::isPlain);
    assertThat(query.warnings).singleElement().asString().endsWith("with keys under spark.comet.");
  }

  private static List<Candidate> configured(String value) {
    return new DecidedQuery()
        .set("spark.graft.candidate.big", value).offered().stream()
            .filter(each -> !each.isPlain())
            .toList();
  }
}
