package dev.graft.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.api.Column;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.api.ValueType;
import dev.graft.config.RawSetting;
import dev.graft.config.Settings;
import dev.graft.engine.history.HistoryKeys;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import dev.graft.engine.history.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CandidateGeneratorTest {
  private static final double MEMORY = 1e9;

  private Settings settings = Simulation.settings();
  private String version = "1.2.0";
  private Set<String> userKeys = Set.of();
  private double peakBytes;

  @Test
  void aSwitchIsOfferedToThePlansAndVersionsThatItSuits() {
    assertThat(names(join(1000))).containsExactly("comet", "spark", "hash-join");
    assertThat(names(scan(1000))).containsExactly("comet", "spark");
    version = "0.12.0";
    assertThat(names(join(1000))).containsExactly("comet", "spark");
  }

  @Test
  void aHashJoinIsNotOfferedWhereThePlanOrARunSaysThatItMightNotFit() {
    assertThat(names(join(1e8))).doesNotContain("hash-join");
    peakBytes = 0.6 * MEMORY;
    assertThat(names(join(1000))).doesNotContain("hash-join");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.comet.a=1  # larger",
        "spark.comet.a=\"1\"",
        "spark.comet.a='1' # , spark.comet.b=2"
      })
  void quotesAndCommentsAreNoPartOfACandidate(String value) {
    settings = Simulation.settings(candidate("x", value));

    assertThat(offered(scan(1)).get(2).settings()).isEqualTo(Map.of("spark.comet.a", "1"));
  }

  @Test
  void aHashJoinIsNotOfferedBesideAMergeJoinThatCometDeclines() {
    Operator declined =
        Operator.builder("SortMergeJoin", OperatorKind.MERGE_JOIN, Engine.SPARK)
            .inputs(List.of(join(1), scan(1)))
            .build();

    assertThat(names(declined)).containsExactly("comet", "spark");
  }

  @Test
  void aHashJoinThatIsSpreadOverEnoughTasksFits() {
    Operator spread =
        Operator.builder("CometSortMergeJoin", OperatorKind.MERGE_JOIN, Engine.COMET)
            .tasks(100)
            .inputs(join(1e8).inputs())
            .build();
    assertThat(names(spread)).contains("hash-join");
  }

  @Test
  void aPlanThatCometLeavesAloneIsNotTriedOnSpark() {
    assertThat(names(Operator.builder("Range", OperatorKind.OTHER, Engine.SPARK).build()))
        .containsExactly("comet", "native-range");
  }

  @Test
  void sparkIsNotTriedWhereItWouldHoldAHugeBroadcastInItsHeap() {
    assertThat(names(broadcast(128 << 20))).containsExactly("comet", "spark");
    assertThat(names(broadcast(129 << 20))).containsExactly("comet");
  }

  @Test
  void aUserWithdrawsASwitchBySettingItsKeyOrItsName() {
    for (String key : List.of("forceShuffledHashJoin", "replaceSortMergeJoin")) {
      userKeys = Set.of("spark.comet.exec." + key);
      assertThat(names(join(1000))).doesNotContain("hash-join");
    }
    userKeys = Set.of();
    settings = Simulation.settings(candidate("hash-join", ""));
    assertThat(names(join(1000))).containsExactly("comet", "spark");
  }

  @Test
  void aUsersCandidateIsNamedAfterItsSettings() {
    settings = Simulation.settings(candidate("big", "spark.comet.a = x,y, spark.comet.b=2"));
    Candidate first = offered(scan(1)).get(2);
    assertThat(first.settings()).isEqualTo(Map.of("spark.comet.a", "x,y", "spark.comet.b", "2"));
    settings = Simulation.settings(candidate("big", "spark.comet.a=z"));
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
    settings = Settings.resolve(HistoryKeys.ALL, List.of(candidate("x", value)), warnings::add);
    assertThat(warnings).singleElement().asString().endsWith("with keys under spark.comet.");
    assertThat(offered(scan(1))).hasSize(2);
  }

  private List<String> names(Operator plan) {
    return offered(plan).stream().map(Candidate::name).toList();
  }

  private List<Candidate> offered(Operator plan) {
    Simulation past = new Simulation(0, 0).run(1, Simulation.times(1, 1));
    Run run = past.runs.get(0).toBuilder().peakBytes(peakBytes).build();
    return new CandidateGenerator(settings, version, userKeys::contains, MEMORY)
        .offeredTo(plan, QueryHistory.of(QueryFingerprint.of(1, 1), "", List.of(), List.of(run)));
  }

  private static RawSetting candidate(String name, String value) {
    return RawSetting.atStartUp("spark.graft.candidate." + name, value, "test");
  }

  private static Operator scan(double rows) {
    return Operator.builder("CometScan", OperatorKind.SCAN, Engine.COMET).rows(rows).build();
  }

  private static Operator broadcast(double bytes) {
    return Operator.builder("CometBroadcastExchange", OperatorKind.BROADCAST, Engine.COMET)
        .rows(bytes)
        .columns(List.of(Column.of(ValueType.FIXED, 1)))
        .inputs(List.of(scan(bytes)))
        .build();
  }

  private static Operator join(double rows) {
    return Operator.builder("CometSortMergeJoin", OperatorKind.MERGE_JOIN, Engine.COMET)
        .inputs(List.of(scan(rows), scan(rows)))
        .build();
  }
}
