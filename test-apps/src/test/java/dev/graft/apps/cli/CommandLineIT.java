package dev.graft.apps.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.graft.apps.harness.Build;
import dev.graft.apps.harness.CommandLine;
import dev.graft.apps.harness.Jars;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jar alone, with no Spark. */
class CommandLineIT {
  @TempDir Path directory;
  private CommandLine graft;

  @BeforeEach
  void setUp() {
    graft = new CommandLine(directory, Map.of());
  }

  @Test
  void itHelpsAndExitsWithTwoOnWrongUse() throws Exception {
    assertThat(graft.run(0, "--help").text()).contains("check", "gluten", "report", "calibrate");
    assertThat(graft.run(0, "--version").text()).matches("graft \\d+\\.\\d+.*");
    assertThat(graft.run(2).error()).anyMatch(line -> line.startsWith("Usage:"));
    assertThat(graft.run(2, "check").error()).anyMatch(line -> line.contains("FILE"));
  }

  @Test
  void aCommandThatNeedsSparkSaysSo() throws Exception {
    assertThat(graft.run(1, "report", "history").error())
        .singleElement()
        .asString()
        .contains("set SPARK_HOME", "spark-submit");
    assertThat(
            new CommandLine(directory, Map.of("SPARK_HOME", "nowhere"))
                .run(1, "calibrate", "own.conf")
                .error())
        .containsExactly("graft calibrate: SPARK_HOME is nowhere, which has no bin/spark-submit");
  }

  @Test
  void checkPassesAGoodFileAndComet() throws Exception {
    Files.writeString(
        directory.resolve("good.conf"), "spark.master local\nspark.graft.comet.mode observe");
    assertThat(graft.run(0, "check", "good.conf", Jars.comet()).out())
        .containsExactly(
            "good.conf: 1 of its keys are Graft's",
            Jars.comet() + ": comet version=" + Build.COMET_VERSION + " mode=ready");
  }

  @Test
  void checkListsEveryProblem() throws Exception {
    Files.writeString(
        directory.resolve("bad.conf"),
        "spark.graft.comet.mode watch\nspark.graft.gluten.declare.spark.acme.size bytes");
    Files.writeString(directory.resolve("broken.jar"), "not a jar");
    JsonNode result = graft.json(1, "check", "bad.conf", "missing.conf", "broken.jar", Build.JAR);
    assertThat(result.get("ok").asBoolean()).isFalse();
    assertThat(result.get("warnings"))
        .extracting(JsonNode::asText)
        .satisfiesExactly(
            text -> assertThat(text).contains("bad.conf, line 1: it must be one of"),
            text -> assertThat(text).contains("bad.conf, line 2: it must say either"),
            text -> assertThat(text).contains("missing.conf: there is no such file"),
            text -> assertThat(text).contains("broken.jar is not a readable jar"),
            text -> assertThat(text).contains("neither Comet's rules nor GlutenConfig"));
  }

  @ParameterizedTest
  @CsvSource({
    "spark.graft.profile missing.conf, no such file",
    "spark.graf.comet.mode observe, The nearest is spark.graft.comet.mode"
  })
  void checkFailsOnWhatAJobWouldWarnOf(String line, String cause) throws Exception {
    Files.writeString(directory.resolve("graft.conf"), line);
    assertThat(graft.json(1, "check", "graft.conf").at("/warnings/0").asText()).contains(cause);
  }

  @Test
  void checkRefusesACometThatLacksARule() throws Exception {
    Path rule = directory.resolve("classes/org/apache/comet/rules/CometScanRule.class");
    Files.createDirectories(rule.getParent());
    try (InputStream real =
        ClassLoader.getSystemResourceAsStream("org/apache/comet/rules/CometScanRule.class")) {
      Files.copy(real, rule);
    }
    JsonNode result =
        graft.json(
            1, "check", Jars.pack(directory.resolve("classes"), directory.resolve("fork.jar")));
    assertThat(result.at("/jars/0/mode").asText()).isEqualTo("off");
    assertThat(result.at("/warnings/0").asText())
        .endsWith("there is no class org.apache.comet.rules.CometExecRule");
  }
}
