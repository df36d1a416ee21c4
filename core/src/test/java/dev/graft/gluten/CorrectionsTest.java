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
          S3_INSTANCE_CREDENTIALS, V1_6, velox, BACKEND, <s3a>.use.instance.credentials, true, <s3a>.instance.credentials, , true
          SPILL_LIMITS, V1_6, velox, SESSION, <velox>.maxSpillBytes, 1k, <velox>.MaxSpillBytes, , 1024
          MAP_KEY_POLICY, V1_4, velox, SESSION, spark.sql.mapKeyDedupPolicy, exception, , exception, EXCEPTION
          AZURE_WRITER, V1_6, velox, SESSION, spark.hadoop.fs.azure.account.key.a, fake, , , fake
          S3_WRITER, V1_6, velox, SESSION, <s3a>.connection.timeout, 5000, , , 5000ms
          S3_WRITER, V1_6, velox, SESSION, <s3a>.bucket.b.connection.timeout, 5, , , 5ms
          S3_WRITER, V1_6, velox, SESSION, <s3a>.bucket.b.retry.limit, 5, , , 5
          S3_GLUTEN_NAMES, V1_4, velox, BACKEND, spark.gluten.velox.fs.s3a.connect.timeout, 9s, <s3a>.connection.timeout, , 9s
          S3_GLUTEN_NAMES, V1_5, velox, BACKEND, spark.gluten.velox.fs.s3a.connect.timeout, 9s, <s3a>.connection.establish.timeout, , 9s
          REDACTION, V1_6, velox, SESSION, spark.redaction.regex, (?i)key, , (?i)key, .*(?:(?i)key).*
          REDACTION, V1_6, velox, BACKEND, other, 1, spark.redaction.regex, , .*(?:owned).*
          CLICKHOUSE_CONFIG, V1_3, ch, BACKEND, spark.sql.caseSensitive, true, <ch>.runtime_config.spark.sql.caseSensitive, , true
          CLICKHOUSE_CONFIG, V1_6, ch, BACKEND, <delta>, -1, <ch>.runtime_config.<delta>, , 2147483647
          S3_LOG_LOCATION, V1_5, velox, BACKEND, spark.gluten.velox.s3LogLocation, logs, , , logs
          SPILL_BUFFER_BYTES, V1_3, velox, SESSION, spark.shuffle.spill.diskWriteBufferSize, 32k, , 32k, 32768
          TIME_PARSER_POLICY, V1_3, velox, SESSION, spark.sql.legacy.timeParserPolicy, legacy, , legacy, LEGACY
          GCS_START_UP, V1_2, velox, BACKEND, spark.hadoop.fs.gs.auth.type, fake, , , fake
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

  private static Set<String> changed(Set<Correction> corrections, GlutenVersion version) {
    Set<String> changed = new TreeSet<>();
    for (String backend : BACKENDS) {
      FakeGluten gluten = gluten(version, backend, corrections);
      List<Map<String, String>> confs =
          new ArrayList<>(List.of(Map.of(), everyKey(version, backend)));
      everyKey(version, backend)
          .keySet()
          .forEach(key -> confs.add(Map.of(key, key.contains("timeZone") ? "IST" : "64k")));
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
            BuiltInDeclarations.corrections(ALL, version, backend))
        .flatMap(List::stream)
        .map(DeliveryRule::declaration)
        .forEach(
            each ->
                each.keysRead().forEach(key -> conf.put(each.isPrefix() ? key + "x" : key, "64")));
    return conf;
  }

  private static List<String> stated(Set<Correction> corrections, GlutenVersion version)
      throws IOException {
    return Files.readAllLines(Path.of("../docs/gluten-corrections.md")).stream()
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
        .replace("<s3a>", "spark.hadoop.fs.s3a")
        .replace(
            "<delta>", "spark.databricks.delta.properties.defaults.dataSkippingNumIndexedCols");
  }
}
