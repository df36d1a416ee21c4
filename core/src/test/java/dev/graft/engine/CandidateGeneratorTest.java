package dev.graft.engine;

import static dev.graft.engine.Plans.mergeJoin;
import static dev.graft.engine.Plans.scan;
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
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CandidateGeneratorTest {

  private Settings settings = settings();
  private String version = "1.2.0";
  private Set<String> userKeys = Set.of();

  @Test
  void aSwitchIsOfferedToThePlansAndVersionsThatItSuits() {
    assertThat(names(mergeJoin(1000))).containsExactly("comet", "spark", "hash-join");
    assertThat(names(scan(1000))).containsExactly("comet", "spark");
    version = "0.12.0";
    assertThat(names(mergeJoin(1000))).containsExactly("comet", "spark");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.comet.a=1  # larger",
        "spark.comet.a=\"1\"",
        "spark.comet.a='1' # , spark.comet.b=2"
      })
  void quotesAndCommentsAreNoPartOfACandidate(String value) {
    settings = settings(candidate("x", value));

    assertThat(offered(scan(1)).get(2).settings()).isEqualTo(Map.of("spark.comet.a", "1"));
  }

  @Test
  void aPlanThatCometLeavesAloneIsNotTriedOnSpark() {
    assertThat(names(Operator.builder("Range", OperatorKind.OTHER, Engine.SPARK).build()))
        .containsExactly("comet", "native-range");
  }

  @Test
  void aUserWithdrawsASwitchBySettingItsKeyOrItsName() {
    for (String key : List.of("forceShuffledHashJoin", "replaceSortMergeJoin")) {
      userKeys = Set.of("spark.comet.exec." + key);
      assertThat(names(mergeJoin(1000))).doesNotContain("hash-join");
    }
    userKeys = Set.of();
    settings = settings(candidate("hash-join", ""));
    assertThat(names(mergeJoin(1000))).containsExactly("comet", "spark");
  }

  @Test
  void aUsersCandidateIsNamedAfterItsSettings() {
    settings = settings(candidate("big", "spark.comet.a = x,y, spark.comet.b=2"));
    Candidate first = offered(scan(1)).get(2);
    assertThat(first.settings()).isEqualTo(Map.of("spark.comet.a", "x,y", "spark.comet.b", "2"));
    settings = settings(candidate("big", "spark.comet.a=z"));
    assertThat(names(scan(1)).get(2)).startsWith("big@").isNotEqualTo(first.name());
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
    settings = Settings.resolve(EngineKeys.ALL, List.of(candidate("x", value)), warnings::add);
    assertThat(warnings).singleElement().asString().endsWith("with keys under spark.comet.");
    assertThat(offered(scan(1))).hasSize(2);
  }

  private List<String> names(Operator plan) {
    return offered(plan).stream().map(Candidate::name).toList();
  }

  private List<Candidate> offered(Operator plan) {
    return new CandidateGenerator(settings, version, userKeys::contains).all(plan);
  }

  private static Settings settings(RawSetting... entries) {
    return Settings.resolve(EngineKeys.ALL, List.of(entries), problem -> fail(problem));
  }

  private static RawSetting candidate(String name, String value) {
    return RawSetting.atStartUp("spark.graft.candidate." + name, value, "test");
  }
}
