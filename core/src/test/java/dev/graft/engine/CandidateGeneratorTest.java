package dev.graft.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.config.RawSetting;
import dev.graft.config.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CandidateGeneratorTest {
  private static final Candidate ONE =
      Candidate.withSwitch("one", Map.of("spark.comet.a", "1"), 0.5);
  private static final Candidate TWO =
      Candidate.withSwitch("two", Map.of("spark.comet.b", "2"), 0.2);
  private static final Candidate UNSAFE =
      Candidate.withSwitch("unsafe", Map.of("spark.comet.c", "3"), 0.9);

  @Test
  void theSwitchesThatAreNotVetoedCombineIntoOneCandidate() {
    VetoRule rule =
        candidate ->
            Optional.of(Veto.of(UNSAFE, Veto.Kind.SWITCH, ""))
                .filter(veto -> candidate.equals(UNSAFE));
    List<Candidate> candidates = CandidateGenerator.combine(List.of(TWO, UNSAFE, ONE), rule);

    assertThat(candidates).map(Candidate::name).containsExactly("one+two", "unsafe");
    assertThat(candidates.get(0).settings())
        .isEqualTo(Map.of("spark.comet.a", "1", "spark.comet.b", "2"));
    assertThat(candidates.get(0).relativeCost()).isEqualTo(0.4);
  }

  @ParameterizedTest
  @CsvSource({"2, one", "0.6, one", "0.4, spark"})
  void theThresholdAppliesToTheTunedCandidate(double stockSpeedup, String best) {
    assertThat(
            PlanEstimate.best(List.of(Candidate.COMET, Candidate.SPARK, ONE), stockSpeedup, 1)
                .name())
        .isEqualTo(best);
  }

  @Test
  void aPlanThatCometLeavesAloneIsNotTriedOnSpark() {
    assertThat(
            generator("x", "")
                .engines(Operator.builder("Range", OperatorKind.OTHER, Engine.SPARK).build()))
        .containsExactly(Candidate.COMET);
  }

  @Test
  void anEmptyValueWithdrawsABuiltInSwitch() {
    assertThat(generator("hash-join", "").isReplaced("hash-join")).isTrue();
    assertThat(generator("hash-join", "").isReplaced("top-k")).isFalse();
    assertThat(generator("hash-join", "").configured()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.comet.a=1  # larger",
        "spark.comet.a=\"1\"",
        "spark.comet.a='1' # , spark.comet.b=2"
      })
  void quotesAndCommentsAreNoPartOfACandidate(String value) {
    assertThat(generator("x", value).configured().get(0).settings())
        .isEqualTo(Map.of("spark.comet.a", "1"));
  }

  @Test
  void aUsersCandidateIsNamedAfterItsSettings() {
    Candidate first = generator("big", "spark.comet.a = x,y, spark.comet.b=2").configured().get(0);
    assertThat(first.settings()).isEqualTo(Map.of("spark.comet.a", "x,y", "spark.comet.b", "2"));
    assertThat(generator("big", "spark.comet.a=z").configured().get(0).name())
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
    List<String> warnings = new ArrayList<>();
    Settings settings =
        Settings.resolve(EngineKeys.ALL, List.of(candidate("x", value)), warnings::add);
    assertThat(warnings).singleElement().asString().endsWith("with keys under spark.comet.");
    assertThat(new CandidateGenerator(settings).configured()).isEmpty();
  }

  private static CandidateGenerator generator(String name, String value) {
    return new CandidateGenerator(
        Settings.resolve(
            EngineKeys.ALL, List.of(candidate(name, value)), problem -> fail(problem)));
  }

  private static RawSetting candidate(String name, String value) {
    return RawSetting.atStartUp("spark.graft.candidate." + name, value, "test");
  }
}
