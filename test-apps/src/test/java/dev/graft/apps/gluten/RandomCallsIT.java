package dev.graft.apps.gluten;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.graft.apps.gluten.Gluten.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Random sequences of calls on Gluten's real classes. Each call sets or removes a few keys. */
@EnabledIfSystemProperty(named = "gluten.jars", matches = ".+")
class RandomCallsIT {
  private static final String VELOX = "spark.gluten.sql.columnar.backend.velox.";
  private static final String DECLARE = "spark.graft.gluten.declare.";
  static final List<String> VERSIONS =
      Stream.concat(Recordings.VERSIONS.stream(), Stream.of("1.7.0", "1.8.0-SNAPSHOT")).toList();
  private static final List<String> TRIGGERS =
      List.of("spark.hadoop.orc.force.positional.evolution", "spark.hadoop.orc.fork");
  private static final List<String> NOT_RECORDED =
      List.of(
          "spark.acme.size",
          "spark.gluten.memory.manager.capacity.ratio",
          "spark.sql.parquet.writeLegacyFormat",
          VELOX + "asyncTimeoutOnTaskStopping",
          VELOX + "columnarBatchSerializerCompression",
          VELOX + "fileHandleExpirationDurationMs",
          VELOX + "numCacheFileHandles",
          VELOX + "orcForcePositionalEvolution",
          VELOX + "orcUseColumnNames",
          VELOX + "own");
  private static final List<String> FLAGS = List.of("true", "TRUE", "false", "False", "", "yes");
  private static final List<String> VALUES =
      List.of(
          "", "true", "legacy", "IST", "17", "32k", " 1MB ", "1500b", "8191p", "9000p", "a,b=c",
          "é");

  @TempDir Path directory;

  @ParameterizedTest
  @FieldSource("VERSIONS")
  void theAgentAloneChangesNoOutcome(String version) throws Exception {
    List<ObjectNode> calls = calls(version);
    Result stock = new Gluten(directory, version).run(calls);
    Result woven = withAgent(version).run(calls);

    assertSameOutcomes(woven, stock);
    assertThat(woven.status()).containsExactly(Gluten.registryMode(version));
  }

  /** The first fork names no new key, so only a call that triggers its rule shows it. */
  @ParameterizedTest
  @CsvSource({
    "orc.force.positional.evolution, orc.fork, its session channel differs",
    VELOX + "orcUseColumnNames, spark.fork, it names keys"
  })
  void aForkKeepsItsOwnRule(String from, String to, String reason) throws Exception {
    List<ObjectNode> calls = calls("1.7.0");
    Gluten stock = new Gluten(directory, "1.7.0").patched(from, to);
    Result woven = withAgent("1.7.0").patched(from, to).run(calls);

    assertSameOutcomes(woven, stock.run(calls));
    assertThat(woven.status()).last().asString().contains("mode=overlay: " + reason);
  }

  @ParameterizedTest
  @FieldSource("VERSIONS")
  void overlayModeDeliversAndWarnsAsRegistryModeDoes(String version) throws Exception {
    String reported = Gluten.reported(version);
    Path other = Files.createDirectory(directory.resolve("other"));
    Files.writeString(
        other.resolve("gluten-build-info.properties"),
        "revision=other\ngluten_version=" + reported + (reported.endsWith("SNAPSHOT") ? "" : "-1"));
    Gluten unknown = declaring(version);
    unknown.jvm.first(other);
    List<ObjectNode> calls = calls(version);
    Result overlay = unknown.run(calls);
    Result registry = declaring(version).run(calls);

    assertSameOutcomes(overlay, registry);
    assertThat(overlay.status()).anyMatch(line -> line.contains("mode=overlay"));
    assertThat(registry.status()).noneMatch(line -> line.contains("mode=overlay"));
    assertThat(warnings(overlay))
        .isEqualTo(warnings(registry))
        .anyMatch(line -> line.contains("has no effect"));
  }

  private Gluten withAgent(String version) throws Exception {
    Gluten gluten = new Gluten(directory, version);
    gluten.jvm.withAgent();
    return gluten;
  }

  private Gluten declaring(String version) throws Exception {
    Gluten gluten = withAgent(version);
    gluten
        .jvm
        .conf("spark.graft.gluten.corrections", "all")
        .conf(DECLARE + VELOX + "own", "static, upper-case")
        .conf(DECLARE + "spark.acme.", "modifiable, prefix, bytes");
    return gluten;
  }

  private static void assertSameOutcomes(Result actual, Result expected) {
    assertThat(actual.reports()).hasSameSizeAs(expected.reports());
    for (int call = 0; call < expected.reports().size(); call++) {
      assertThat((Object) actual.reports().get(call))
          .as("call %d", call)
          .isEqualTo(expected.reports().get(call));
    }
    assertThat(expected.reports())
        .extracting(report -> report.get("first"))
        .anyMatch(JsonNode::isObject)
        .anyMatch(JsonNode::isTextual);
  }

  private static List<String> warnings(Result result) {
    return result.log().stream().filter(line -> line.startsWith("WARN")).toList();
  }

  private static List<ObjectNode> calls(String version) {
    TreeSet<String> known = new TreeSet<>(NOT_RECORDED);
    for (String each : Recordings.VERSIONS) {
      Recordings.of(each)
          .forEach(call -> call.get("input").fieldNames().forEachRemaining(known::add));
    }
    List<String> keys = List.copyOf(known);
    List<ObjectNode> recorded =
        Recordings.of(Recordings.VERSIONS.contains(version) ? version : "main");
    Random random = new Random(3);
    TreeMap<String, String> conf = new TreeMap<>();
    List<ObjectNode> calls = new ArrayList<>();
    while (calls.size() < 1000) {
      conf.keySet().removeIf(key -> random.nextInt(TRIGGERS.contains(key) ? 3 : 20) == 0);
      conf.put(any(keys, random), any(VALUES, random));
      conf.put(any(keys, random), any(VALUES, random));
      if (random.nextInt(4) == 0) {
        conf.put(any(TRIGGERS, random), any(FLAGS, random));
      }
      ObjectNode call = any(recorded, random).deepCopy();
      conf.forEach(call.putObject("input")::put);
      calls.add(call);
    }
    return calls;
  }

  private static <T> T any(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
