package dev.graft.gluten;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CorrectionsTest {
  private static final Set<Correction> ALL = EnumSet.allOf(Correction.class);
  private static final List<String> BACKENDS = List.of("velox", "ch");

  /** Those of Gluten's static keys that a correction is about. */
  private static final List<String> STATIC_KEYS =
      List.of(expand("<velox>.asyncTimeoutOnTaskStopping"), expand("<velox>.cudf.enableTableScan"));

  /**
   * The last three columns are the delivered key, if it is another, and its value before and after.
   */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          RESERVATION_BLOCK_SIZE, V1_2, velox, BACKEND, spark.gluten.memory.reservationBlockSize, 16m, , , 16777216
          SPILL_LIMITS, V1_6, velox, SESSION, <velox>.maxSpillBytes, 1k, <velox>.MaxSpillBytes, , 1024
          MAP_KEY_POLICY, V1_4, velox, SESSION, spark.sql.mapKeyDedupPolicy, exception, , exception, EXCEPTION
          AZURE_WRITER, V1_6, velox, SESSION, spark.hadoop.fs.azure.account.key.a, fake, , , fake
          S3_WRITER, V1_6, velox, SESSION, <s3a>.connection.timeout, 5000, , , 5000ms
          S3_WRITER, V1_6, velox, SESSION, <s3a>.bucket.b.connection.timeout, 5, , , 5ms
          S3_WRITER, V1_6, velox, SESSION, <s3a>.bucket.b.retry.limit, 5, , , 5
          S3_GLUTEN_NAMES, V1_4, velox, BACKEND, spark.gluten.velox.fs.s3a.connect.timeout, 9s, <s3a>.connection.timeout, , 9s
          S3_GLUTEN_NAMES, V1_5, velox, BACKEND, spark.gluten.velox.fs.s3a.connect.timeout, 9s, <s3a>.connection.establish.timeout, , 9s
          CLICKHOUSE_CONFIG, V1_3, ch, BACKEND, spark.sql.caseSensitive, true, <ch>.runtime_config.spark.sql.caseSensitive, , true
          CLICKHOUSE_CONFIG, V1_6, ch, BACKEND, <delta>, -1, <ch>.runtime_config.<delta>, , 2147483647
          S3_LOG_LOCATION, V1_5, velox, BACKEND, spark.gluten.velox.s3LogLocation, logs, , , logs
          SPILL_BUFFER_BYTES, V1_3, velox, SESSION, spark.shuffle.spill.diskWriteBufferSize, 32k, , 32k, 32768
          TIME_PARSER_POLICY, V1_3, velox, SESSION, spark.sql.legacy.timeParserPolicy, legacy, , legacy, LEGACY
          GCS_START_UP, V1_2, velox, BACKEND, spark.hadoop.fs.gs.storage.root.url, fake, , , fake
          GCS_START_UP, V1_2, velox, BACKEND, spark.hadoop.fs.gs.encryption.key, fake, , ,
          GCS_START_UP, V1_2, velox, BACKEND, spark.hadoop.fs.gs.auth.type, SERVICE_ACCOUNT_JSON_KEYFILE, , ,
          S3_WRITER, V1_2, velox, SESSION, other, 1, <s3a>.path.style.access, , true
          S3_WRITER, V1_6, velox, SESSION, <s3a>.path.style.access, false, , false, false
          S3_WRITER, V1_6, velox, SESSION, other, 1, <s3a>.retry.limit, , 20
          S3_WRITER, V1_7, velox, SESSION, other, 1, <s3a>.connection.maximum, , 15
          S3_TIMEOUT_UNITS, V1_5, velox, BACKEND, <s3a>.connection.timeout, 5000, , 5000, 5000ms
          S3_TIMEOUT_UNITS, V1_7, velox, BACKEND, <s3a>.bucket.b.connection.timeout, 5, , 5, 5ms
          S3_TIMEOUT_UNITS, V1_7, velox, BACKEND, <s3a>.bucket.b.retry.limit, 5, , 5, 5
          SPILL_CODEC, V1_2, velox, SESSION, spark.io.compression.codec, ZSTD, , ZSTD, zstd
          SPILL_CODEC, V1_7, velox, SESSION, spark.io.compression.codec, org.apache.spark.io.LZ4CompressionCodec, , org.apache.spark.io.LZ4CompressionCodec, lz4
          SPILL_CODEC, V1_3, velox, SESSION, <velox>.spillCompressionCodec, Zstd, , Zstd, zstd
          SIZE_UNITS, V1_7, velox, SESSION, <velox>.parquetMaxTargetFileSize, 134217728, , 134217728, 134217728B
          SIZE_UNITS, V1_7, velox, SESSION, <velox>.parquet.pageSizeBytes, 2097152, , 2097152, 2097152B
          SIZE_UNITS, V1_7, velox, SESSION, <velox>.parquet.pageSizeBytes, 2MB, , 2MB, 2MB
          SIZE_UNITS, V1_8_SNAPSHOT, velox, SESSION, <velox>.parquet.dictionaryPageSizeBytes, 1, , 1, 1B
          SESSION_TIME_ZONE, V1_2, velox, SESSION, spark.sql.session.timeZone, GMT+8, , GMT+8, +08:00
          SESSION_TIME_ZONE, V1_6, velox, SESSION, spark.sql.session.timeZone, UTC-03:30, , UTC-03:30, -03:30
          MEMORY_CAPACITY_RATIO, V1_7, velox, BACKEND, spark.gluten.memory.manager.capacity.ratio, 0.5, , , 0.5
          ASYNC_TIMEOUT, V1_7, velox, SESSION, <velox>.asyncTimeoutOnTaskStopping, 5s, , , 5000
          SESSION_TIME_ZONE, V1_7, velox, SESSION, spark.sql.session.timeZone, GMT+05:30, , GMT+05:30, +05:30
          SESSION_TIME_ZONE, V1_7, velox, SESSION, spark.sql.session.timeZone, nowhere, , nowhere, nowhere
          SESSION_TIME_ZONE, V1_4, velox, SESSION, spark.gluten.sql.session.timeZone.default, IST, , IST, Asia/Kolkata
          DEAD_KEYS, V1_6, velox, BACKEND, spark.gluten.velox.fs.s3a.retry.mode, adaptive, , adaptive,
          VELOX_ONLY, V1_6, ch, BACKEND, <velox>.IOThreads, 4, , 4,
          MUTABILITY, V1_6, velox, SESSION, <velox>.memInitCapacity, 1, , 1,
          MUTABILITY, V1_6, velox, BACKEND, spark.sql.ansi.enabled, true, , , true
          """)
  void beforeAndAfter(
      Correction correction,
      GlutenVersion version,
      String backend,
      Channel channel,
      String key,
      String value,
      String deliveredKey,
      String before,
      String after) {
    Map<String, String> conf = Map.of(expand(key), value);
    String name = expand(deliveredKey == null ? key : deliveredKey);
    assertThat(gluten(version, backend, Set.of()).deliver(channel, conf).get(name))
        .isEqualTo(before);
    for (Set<Correction> corrections : List.of(Set.of(correction), ALL)) {
      assertThat(gluten(version, backend, corrections).deliver(channel, conf).get(name))
          .isEqualTo(after);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theTableStatesExactlyWhatACorrectionChanges(Correction correction) throws IOException {
    for (GlutenVersion version : GlutenVersion.values()) {
      List<String> stated = stated(Set.of(correction), version);
      Set<String> changed = changed(Set.of(correction), version);
      assertThat(changed).as("%s", version).allMatch(key -> isAmong(key, stated), "stated");
      assertThat(stated)
          .as("%s", version)
          .allMatch(row -> changed.stream().anyMatch(key -> isAmong(key, List.of(row))), "changed");
    }
  }

  @ParameterizedTest
  @EnumSource
  void allChangesNothingThatTheTableDoesNotState(GlutenVersion version) throws IOException {
    List<String> stated = stated(ALL, version);
    assertThat(changed(ALL, version)).isNotEmpty().allMatch(key -> isAmong(key, stated));
  }

  @Test
  void withAllWhateverASessionGetsTheBackendGetsToo() {
    FakeGluten gluten = gluten(GlutenVersion.V1_8_SNAPSHOT, "velox", ALL);
    Map<String, String> conf = everyKey(GlutenVersion.V1_8_SNAPSHOT, "velox");
    assertThat(gluten.deliver(Channel.BACKEND, conf))
        .containsAllEntriesOf(gluten.deliver(Channel.SESSION, conf));
  }

  @ParameterizedTest
  @EnumSource
  void theRecommendedOnesAddOnlyThePatternAndWhatGcsNeedsAndDropNothing(GlutenVersion version) {
    FakeGluten gluten = gluten(version, "velox", Correction.RECOMMENDED);
    for (Map<String, String> conf : List.of(Map.<String, String>of(), everyKey(version, "velox"))) {
      for (Channel channel : Channel.values()) {
        Set<String> keys = new TreeSet<>(gluten.deliver(channel, conf).keySet());
        assertThat(keys).containsAll(gluten.stock(channel, conf).keySet());
        keys.removeAll(gluten.stock(channel, conf).keySet());
        assertThat(keys).allMatch(key -> key.matches("spark.redaction.regex|.*fs.gs.*"));
      }
    }
  }

  @Test
  void theTableSaysWhichAreRecommended() throws IOException {
    String page = Files.readString(Path.of("../docs/gluten.md"));
    String section = page.substring(page.indexOf("## Recommended"), page.indexOf("## Optional"));
    assertThat(ALL)
        .filteredOn(name -> section.contains("\n| `" + name + "`"))
        .hasSameElementsAs(Correction.RECOMMENDED);
  }

  @ParameterizedTest
  @CsvSource({"1.9.0, velox", "1.6.0, velox", "1.6.0, ch"})
  void noneDropsAKeyOfAnUnknownBuild(String version, String backend) {
    FakeGluten fork = new FakeGluten(GlutenBuild.of(version, Set.of("fork")), backend, ALL);
    Map<String, String> conf = everyKey(GlutenVersion.V1_6, backend);
    for (Channel channel : Channel.values()) {
      assertThat(fork.deliver(channel, conf).keySet())
          .containsAll(fork.stock(channel, conf).keySet());
    }
  }

  @Test
  void aDeclarationDoesNotUndoAConversion() {
    String zone = "spark.sql.session.timeZone";
    FakeGluten gluten = gluten(GlutenVersion.V1_6, "velox", Correction.RECOMMENDED);
    gluten.declare(zone, "modifiable, default=GMT+05:30");
    assertThat(gluten.deliver(Channel.SESSION, Map.of())).containsEntry(zone, "+05:30");
  }

  @Test
  void noneDropsAKeyOfAnUnknownBackend() {
    String key = "spark.shuffle.file.buffer";
    assertThat(gluten(GlutenVersion.V1_6, "acme", ALL).deliver(Channel.SESSION, Map.of(key, "1k")))
        .containsKey(key);
  }

  @Test
  void theWriterAndTheTimeZoneFollowAForksDefaults() {
    String style = expand("<s3a>.path.style.access");
    String zone = "spark.sql.session.timeZone";
    FakeGluten fork = FakeGluten.fork(GlutenVersion.V1_6, ALL);
    fork.patch =
        (conf, result) -> {
          result.replace(style, "false");
          result.put(zone, "IST");
        };
    fork.deliver(Channel.BACKEND, Map.of());

    assertThat(fork.deliver(Channel.SESSION, Map.of()))
        .containsEntry(style, "false")
        .containsEntry(zone, "Asia/Kolkata");
  }

  private static Set<String> changed(Set<Correction> corrections, GlutenVersion version) {
    Set<String> changed = new TreeSet<>();
    for (String backend : BACKENDS) {
      FakeGluten gluten = gluten(version, backend, corrections);
      List<Map<String, String>> confs =
          new ArrayList<>(List.of(Map.of(), everyKey(version, backend)));
      everyKey(version, backend)
          .keySet()
          .forEach(key -> confs.add(Map.of(key, key.contains("timeZone") ? "IST" : "64K")));
      for (Map<String, String> conf : confs) {
        for (Channel channel : Channel.values()) {
          Map<String, String> before = gluten.stock(channel, conf);
          Map<String, String> after = gluten.deliver(channel, conf);
          Stream.concat(before.keySet().stream(), after.keySet().stream())
              .filter(key -> !Objects.equals(before.get(key), after.get(key)))
              .forEach(changed::add);
        }
      }
      STATIC_KEYS.stream().filter(key -> !gluten.isStatic(key)).forEach(changed::add);
    }
    return changed;
  }

  private static FakeGluten gluten(
      GlutenVersion version, String backend, Set<Correction> corrections) {
    FakeGluten gluten = new FakeGluten(version, backend, corrections);
    gluten.staticKeys.addAll(STATIC_KEYS);
    return gluten;
  }

  private static Map<String, String> everyKey(GlutenVersion version, String backend) {
    Map<String, String> conf = new HashMap<>();
    Stream.of(
            BuiltInDeclarations.stock(version, backend),
            BuiltInDeclarations.corrections(ALL, GlutenBuild.known("", version), backend))
        .flatMap(List::stream)
        .flatMap(
            rule ->
                rule.declaration().keysRead().stream()
                    .map(key -> rule.declaration().isPrefix() ? key + "x" + rule.suffix() : key))
        .forEach(key -> conf.put(key, "64"));
    return conf;
  }

  private static List<String> stated(Set<Correction> corrections, GlutenVersion version)
      throws IOException {
    return Files.readAllLines(Path.of("../docs/gluten.md")).stream()
        .filter(line -> corrections.stream().anyMatch(name -> line.startsWith("| `" + name + "`")))
        .map(line -> line.replace("`", "").split(" \\| "))
        .filter(cells -> version.isIn(cells[2]))
        .flatMap(cells -> Stream.of(cells[1].split(", ")))
        .map(CorrectionsTest::expand)
        .toList();
  }

  private static boolean isAmong(String key, List<String> stated) {
    return stated.stream()
        .anyMatch(
            row -> row.endsWith("*") ? key.startsWith(row.replace("*", "")) : key.equals(row));
  }

  private static String expand(String key) {
    return key.replace("<velox>", "spark.gluten.sql.columnar.backend.velox")
        .replace("<ch>", "spark.gluten.sql.columnar.backend.ch")
        .replace("<gs>", "spark.hadoop.fs.gs")
        .replace("<s3a>", "spark.hadoop.fs.s3a")
        .replace(
            "<delta>", "spark.databricks.delta.properties.defaults.dataSkippingNumIndexedCols");
  }
}
