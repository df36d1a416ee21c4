package dev.graft.apps.gluten;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.graft.apps.gluten.forked.Maps;
import dev.graft.apps.harness.Build;
import dev.graft.apps.harness.CommandLine;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.SparkHome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands that take a Gluten jar, on stand-ins. */
class GlutenCommandIT {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"1.2.1", "1.4.0", "1.6.0"})
  void checkTellsTheMode(String version) throws Exception {
    boolean real = Gluten.REAL_JARS != null;
    Path jar = real ? Gluten.jar(version) : standIn(version).get(0);

    assertThat(new CommandLine(directory, Map.of()).run(0, "check", jar).out())
        .containsExactly(
            jar + ": gluten version=" + version + " mode=" + (real ? "registry" : "overlay"));
  }

  @Test
  @EnabledIfSystemProperty(named = SparkHome.SPARK_3, matches = ".+")
  void glutenShowsWhatArrivesAndWhatDoesNotWithNoSecret() throws Exception {
    ObjectNode backend = Recordings.call("1.6.0", "all-known", "backend", Map.of());
    List<Path> jars =
        StandIns.jars(
            directory,
            "1.6.0",
            backend,
            Recordings.call("1.6.0", "all-known", "session", Map.of()));
    List<String> lines = new ArrayList<>();
    lines.add("spark.graft.gluten.declare.spark.acme.password  static, as=spark.acme.word");
    lines.add("spark.acme.password  hunter2");
    lines.add("spark.graft.gluten.declare.spark.acme.azure.account.key.lake  static");
    lines.add("spark.acme.azure.account.key.lake  hunter2");
    lines.add("spark.graft.gluten.declare.spark.acme.s3a.encryption.key  static");
    lines.add("spark.acme.s3a.encryption.key  hunter2");
    Maps.of(backend.get("input"))
        .forEach((key, value) -> lines.add(key + "=" + value.replace("\\", "\\\\")));
    Path file = Files.write(directory.resolve("job.conf"), lines);
    SparkHome spark =
        new SparkHome(SparkHome.SPARK_3, directory)
            .with("HADOOP_USER_NAME", "tester")
            .with("TZ", "UTC");
    CommandLine graft = new CommandLine(directory, spark.environment());

    String text = graft.run(0, "gluten", file, jars.get(0), jars.get(1)).text();
    assertThat(text)
        .startsWith("gluten version=1.6.0 mode=overlay")
        .containsSubsequence(
            "spark.acme.word = *********(redacted)",
            " backend: spark.acme.password static, as=spark.acme.word (" + file + ", line 1)",
            " backend, session: spark.gluten.sql.debug modifiable (built in)",
            "will never arrive",
            "  spark.gluten.memory.reservationBlockSize\n      Gluten does not list it",
            "  spark.sql.shuffle.partitions\n      Spark defines it",
            "reservation-block-size: spark.gluten.memory.reservationBlockSize on backend, from (not delivered) to 16777216");

    Files.writeString(
        Path.of(spark.environment().get("SPARK_CONF_DIR"), "spark-env.sh"), "echo Welcome");
    JsonNode json = graft.json(0, "gluten", file, jars.get(0), jars.get(1));
    assertThat(json.get("delivered").findValuesAsText("key"))
        .containsAll(Maps.of(backend.get("output")).keySet());
    assertThat(json.get("notDelivered").findValuesAsText("key"))
        .contains("spark.sql.shuffle.partitions")
        .noneMatch(key -> key.startsWith("spark.graft."));

    JsonNode one =
        graft.json(0, "gluten", "--key", "spark.acme.password", file, jars.get(0), jars.get(1));
    assertThat(one.get("outcome").asText()).isEqualTo("arrives");
    assertThat(one.get("read").asText()).isEqualTo("unknown");
    assertThat(one.get("delivered").findValuesAsText("key")).containsExactly("spark.acme.word");
    assertThat(one.get("absent").get("session").asText()).contains("no declaration");
    assertThat(text + json + one).doesNotContain("hunter2", "FAKE-SECRET-KEY", "FAKE-ACCESS-KEY");
  }

  /** The versions keep their entries in three different places. */
  @ParameterizedTest
  @ValueSource(strings = {"1.3.0", "1.4.0", "1.6.0", "1.7.0"})
  @EnabledIfSystemProperty(named = "gluten.jars", matches = ".+")
  @EnabledIfSystemProperty(named = SparkHome.SPARK_3, matches = ".+")
  void glutensOwnKeysAreKnown(String version) throws Exception {
    Path file = Files.writeString(directory.resolve("job.conf"), "spark.gluten.enabled true");
    JsonNode one =
        new CommandLine(directory, new SparkHome(SparkHome.SPARK_3, directory).environment())
            .json(0, "gluten", "--key", "spark.gluten.enabled", file, Gluten.jar(version));
    assertThat(one.toString()).contains("Gluten defines it");
  }

  @Test
  @EnabledIfSystemProperty(named = SparkHome.SPARK_3, matches = ".+")
  void itExaminesTheNamedJarAndNotTheInstalledOneWithTheSitesRedaction() throws Exception {
    Path installed = standIn("1.4.0").get(0);
    List<Path> named = standIn("1.6.0");
    Path file =
        Files.writeString(
            directory.resolve("job.conf"),
            "spark.graft.gluten.declare.spark.acme.pin static\nspark.acme.pin 4711");

    Output output =
        new SparkHome(SparkHome.SPARK_3, directory)
            .start(
                "spark-submit",
                List.of(
                    "spark.driver.extraClassPath=" + installed,
                    "spark.redaction.regex=pin",
                    Build.JAR,
                    "gluten",
                    "--key=spark.acme.pin",
                    file.toString(),
                    named.get(0).toString(),
                    named.get(1).toString()))
            .awaitExit(0);

    assertThat(output.text())
        .startsWith("gluten version=1.6.0")
        .contains("spark.acme.pin = *********(redacted)");
  }

  private List<Path> standIn(String version) throws Exception {
    return StandIns.jars(
        Files.createDirectory(directory.resolve(version)),
        version,
        Recordings.call(version, "empty", "backend", Map.of()));
  }
}
