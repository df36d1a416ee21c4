package dev.graft.gluten;

import static dev.graft.gluten.Channel.BACKEND;
import static dev.graft.gluten.Channel.SESSION;
import static dev.graft.gluten.FakeGluten.ORC_TRIGGER;
import static dev.graft.gluten.FakeGluten.VELOX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.graft.gluten.KeyReport.Outcome;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyExplainerTest {
  private static final String BLOCK = "spark.gluten.memory.reservationBlockSize";
  private static final String TIMEOUT = VELOX + "asyncTimeoutOnTaskStopping";
  private static final Map<String, String> OWNERS =
      Map.of(
          "spark.gluten.enabled", "Gluten",
          "spark.sql.shuffle.partitions", "Spark",
          "spark.hadoop.fs.defaultFS", "Hadoop");

  private FakeGluten gluten = new FakeGluten(GlutenVersion.V1_7, "velox", Set.of());

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          spark.gluten.enabled, JVM_ONLY, Gluten defines it
          spark.sql.shuffle.partitions, JVM_ONLY, Spark defines it
          spark.hadoop.fs.defaultFS, JVM_ONLY, Hadoop defines it
          spark.gluten.enabeld, TYPO, misspelling of spark.gluten.enabled
          spark.sql.casesensitive, TYPO, misspelling of spark.sql.caseSensitive
          fs.s3a.endpoint, TYPO, misspelling of spark.hadoop.fs.s3a.endpoint
          spark.fs.s3a.endpoint, TYPO, misspelling of spark.hadoop.fs.s3a.endpoint
          spark.acme.unheard.of, UNKNOWN, no definition
          spark.gluten.sql.columnar.backend.ch.x, OTHER_BACKEND, the backend ch
          spark.gluten.memory.reservationBlockSize, NOT_LISTED, correction reservation-block-size
          spark.sql.legacy.sizeOfNull, DROPPED, the correction dead-keys drops it
          spark.hadoop.orc.force.positional.evolution, NOT_TRIGGERED, orcUseColumnNames
          spark.acme.size, REJECTED, (place 1)
          spark.acme.second, SUPERSEDED, (place 2)
          """)
  void aKeyThatNeverArrivesHasAReason(String key, Outcome outcome, String reason) {
    gluten.declare("spark.acme.size", "static, bytes");
    gluten.declare("spark.acme.first", "static, fallback=spark.acme.second");
    Map<String, String> conf = Map.of(key, "false", "spark.acme.first", "1");

    assertThat(explainer(Set.of(Correction.DEAD_KEYS), conf).neverArriving())
        .singleElement()
        .satisfies(
            report -> assertThat(report.key()).isEqualTo(key),
            report -> assertThat(report.outcome()).isEqualTo(outcome),
            report -> assertThat(report.reason()).contains(reason));
  }

  @Test
  void aKeyArrivesIfItsValueDoesUnderAnyName() {
    gluten.declare("spark.old", "static, as=spark.new");
    gluten.declare("spark.acme.a", "static, fallback=spark.used");
    gluten.declare("s3.", "static, prefix, as=spark.hadoop.fs.s3a.");
    KeyExplainer explainer =
        explainer(Set.of(), Map.of("spark.old", "1", "spark.used", "2", "s3.x", "3"));

    assertThat(explainer.neverArriving()).isEmpty();
    assertThat(explainer.explain("spark.old").deliveries())
        .extracting(DeliveredSetting::key, DeliveredSetting::channel, DeliveredSetting::source)
        .containsExactly(tuple("spark.new", BACKEND, "place 1"));
  }

  @Test
  void aTriggerIsNamedOnBothSides() {
    KeyExplainer explainer = explainer(Set.of(), Map.of(ORC_TRIGGER, "true"));
    assertThat(explainer.explain(ORC_TRIGGER).reason())
        .isEqualTo("it decides the value of " + VELOX + "orcUseColumnNames");
    assertThat(explainer.explain(ORC_TRIGGER).declaration()).isEmpty();
    for (String key : Set.of(ORC_TRIGGER, VELOX + "orcUseColumnNames")) {
      assertThat(explainer.explain(key).deliveries())
          .extracting(DeliveredSetting::value, each -> each.declaration().orElseThrow())
          .containsExactly(
              tuple("false", VELOX + "orcUseColumnNames while " + ORC_TRIGGER + " is true"));
    }
  }

  @Test
  void aForksOwnTriggerIsFoundToo() {
    gluten.patch = (conf, result) -> result.compute(VELOX + "x", (key, none) -> conf.get("fork"));
    assertThat(explainer(Set.of(), Map.of("fork", "1")).explain("fork").deliveries())
        .extracting(DeliveredSetting::key, DeliveredSetting::source)
        .containsOnly(tuple(VELOX + "x", "this Gluten's own list"));
  }

  @Test
  void aKeyThatIsNotListedNamesItsCorrectionAndItsDeclaration() {
    KeyReport report = explainer(Set.of(), Map.of(BLOCK, "1k")).explain(BLOCK);

    assertThat(report.changes())
        .extracting(CorrectionEffect::correction, change -> change.after().orElseThrow())
        .containsExactly(tuple(Correction.RESERVATION_BLOCK_SIZE, "1024"));
    assertThat(report.declaration()).contains("spark.graft.gluten.declare." + BLOCK + " static");
  }

  @Test
  void aStaticKeyTellsWhyTheSessionLacksIt() {
    gluten.staticKeys.add(TIMEOUT);
    KeyReport report = explainer(Set.of(), Map.of(TIMEOUT, "5")).explain(TIMEOUT);

    assertThat(report.outcome()).isEqualTo(Outcome.ARRIVES);
    assertThat(report.absences()).containsOnlyKeys(SESSION);
    assertThat(report.absences().get(SESSION)).contains("registered as static");
    assertThat(report.corrections()).containsExactly(Correction.ASYNC_TIMEOUT);
    assertThat(report.declaration()).isEmpty();
  }

  @Test
  void aWordThatIsNoKeyIsNotListed() {
    assertThat(
            explainer(Set.of(), Map.of("eyJhbGci.eyJzdWIi", "", "spark.acme.size", "1"))
                .neverArriving())
        .extracting(KeyReport::key)
        .containsExactly("spark.acme.size");
  }

  @Test
  void aKeyThatIsNotSetTellsWhatWouldReadIt() {
    KeyReport report = explainer(Set.of(), Map.of()).explain("spark.gluten.sql.debug");

    assertThat(report.outcome()).isEqualTo(Outcome.NOT_SET);
    assertThat(report.reason()).endsWith("spark.gluten.sql.debug modifiable (built in)");
    assertThat(report.declaration()).isEmpty();
  }

  @Test
  void aTypoUnderAPrefixArrivesAndIsPointedOut() {
    String typo = VELOX + "queryTraceEnable";
    assertThat(explainer(Set.of(), Map.of(typo, "true")).explain(typo).reason())
        .isEqualTo("it arrives, but may be a misspelling of " + typo + "d");
  }

  @Test
  void aKeyThatSparkRefusesToSetNamesItsCorrection() {
    assertThat(explainer(Set.of(), Map.of()).explain(VELOX + "cudf.enableTableScan").reason())
        .endsWith("refuses to SET it without the correction cudf-table-scan");
  }

  @Test
  void clickHouseHasOneChannel() {
    gluten = new FakeGluten(GlutenVersion.V1_7, "ch", Set.of());
    KeyReport report = explainer(Set.of(), Map.of(VELOX + "x", "1")).explain(VELOX + "x");

    assertThat(report.outcome()).isEqualTo(Outcome.OTHER_BACKEND);
    assertThat(report.absences()).containsOnlyKeys(BACKEND);
    assertThat(explainer(Set.of(), Map.of()).explain("spark.sql.caseSensitive").reason())
        .contains("the correction clickhouse-config");
  }

  private KeyExplainer explainer(Set<Correction> wanted, Map<String, String> conf) {
    return new KeyExplainer(gluten.preview(wanted, conf), OWNERS);
  }
}
