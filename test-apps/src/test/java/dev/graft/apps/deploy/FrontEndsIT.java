package dev.graft.apps.deploy;

import static dev.graft.apps.deploy.CometJob.AGENT;
import static dev.graft.apps.deploy.CometJob.OPEN_TELEMETRY;
import static dev.graft.apps.harness.Build.COMET_VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Jars;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.Program;
import dev.graft.apps.harness.SparkHome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The other ways into a driver, each with OpenTelemetry's agent on another side of Graft's. */
@EnabledIfSystemProperty(named = SparkHome.SPARK_4, matches = ".+")
class FrontEndsIT {
  @TempDir Path directory;
  private SparkHome spark;
  private String agent;

  @BeforeEach
  void setUp() throws Exception {
    spark = new SparkHome(SparkHome.SPARK_4, directory);
    agent = AGENT + "=" + CometJob.settings(directory.resolve("graft.conf"));
  }

  @Test
  void theSparkSqlShellGetsDecisions() throws Exception {
    List<String> options = local(OPEN_TELEMETRY + " " + agent);
    options.addAll(
        List.of(
            "spark.sql.catalogImplementation=in-memory",
            "-e",
            """
            CREATE TABLE numbers USING parquet AS SELECT id FROM range(100);
            EXPLAIN SELECT sum(id) FROM numbers;
            SET spark.comet.cbo.speedupThreshold=0;
            EXPLAIN SELECT sum(id) FROM numbers;
            SELECT sum(id) FROM numbers
            """));
    Output output = spark.start("spark-sql", options).awaitExit(0);
    assertThat(output.out()).containsSubsequence("Decision: Spark", "Decision: Comet", "4950");
    assertBothAgentsRan(output);
  }

  @Test
  void sparkConnectGetsEachFeature() throws Exception {
    int port = Program.freePort();
    List<String> options = local(agent + " " + OPEN_TELEMETRY);
    options.addAll(
        List.of(
            "spark.connect.grpc.binding.address=127.0.0.1",
            "spark.connect.grpc.binding.port=" + port,
            "--class",
            "org.apache.spark.sql.connect.service.SparkConnectServer",
            "spark-internal"));
    try (Program server = spark.start("spark-submit", options).awaitPort(port)) {
      List<String> client = new ArrayList<>(List.of(spark.environment().get("PYSPARK_PYTHON")));
      client.addAll(CometJob.script(directory));
      spark.with("SPARK_REMOTE", "sc://127.0.0.1:" + port);
      assertThat(new Program(directory, spark.environment(), client).awaitExit(0).out())
          .isEqualTo(CometJob.CHOSEN);
      assertBothAgentsRan(server.output());

      client.subList(1, client.size()).clear();
      client.addAll(CometJob.featuresScript(directory));
      assertThat(new Program(directory, spark.environment(), client).awaitExit(0).out())
          .isEqualTo(CometJob.FEATURES_OUTPUT);
      assertThat(server.output().log())
          .filteredOn(line -> line.startsWith("WARN graft retries"))
          .hasSize(4);
      assertThat(server.output().log()).anyMatch(line -> line.contains("rows differ"));
    }
  }

  private static List<String> local(String agents) {
    return CometJob.onClassPath(
        Jars.comet(), "spark.master=local[2]", "spark.driver.extraJavaOptions=" + agents);
  }

  private static void assertBothAgentsRan(Output driver) {
    assertThat(driver.log()).containsExactly(CometJob.ready(COMET_VERSION));
    assertThat(driver.error())
        .filteredOn(line -> line.startsWith("[otel.javaagent"))
        .singleElement()
        .asString()
        .contains("opentelemetry-javaagent - version");
  }
}
