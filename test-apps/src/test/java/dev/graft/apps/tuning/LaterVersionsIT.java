package dev.graft.apps.tuning;

import static dev.graft.apps.harness.Plans.analysis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.harness.TunedSessions;
import dev.graft.apps.launch.SmallJob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Stand-ins for a later Spark or Comet: the present ones, with one thing renamed or added. {@code
 * -Dexhaustive=true} adds those that need a JVM of their own.
 */
@EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
class LaterVersionsIT {
  @TempDir Path directory;

  /** Without it, Graft could not withdraw a broadcast that has grown. */
  @Test
  @EnabledIfSystemProperty(named = "exhaustive", matches = "true")
  void aSparkWhoseCostHasNoValueMeasuresNoBroadcast() throws Exception {
    String cost = "org.apache.spark.sql.execution.adaptive.SimpleCost";
    Output job = patched(cost, "\0\5value", "\0\5other").run(SmallJob.class, "comet");

    assertThat(job.out()).containsExactly("[[4905]] on Comet", "[[4905]] on Comet");
    assertThat(job.log())
        .containsExactly(
            "WARN graft comet version=1.2.0 mode=partial: the measuring of broadcasts is off, because "
                + cost
                + " has no method value");
  }

  @Test
  void aMissingHookLeavesTheChoiceOfEngine() throws Exception {
    String aqe = "org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec";

    Output job =
        patched(aqe, "reOptimize", "reOptimise")
            .run(SmallJob.class, "comet", "SET " + Sessions.THRESHOLD + "=1e100");

    assertThat(job.out()).containsExactly("[[4905]] on Comet", "[[4905]] on Spark");
    assertThat(job.log())
        .containsExactly(
            "WARN graft comet version=1.2.0 mode=partial: the measuring of broadcasts is off, because "
                + aqe
                + " has no method Option reOptimize(LogicalPlan)");
  }

  @Test
  @EnabledIfSystemProperty(named = "exhaustive", matches = "true")
  void aSwitchWhoseLimitCometHasRenamedIsLeftOut() throws Exception {
    Output job =
        patched("org.apache.comet.CometConf$", ".maxBuildSize", ".maxBuildByte").run(JoinJob.class);

    assertThat(job.out()).containsExactly("Comet [[2000]]");
    assertThat(job.log())
        .anyMatch(
            line ->
                line.contains(
                    "has no setting spark.comet.exec.forceShuffledHashJoin.maxBuildSize"));
  }

  @Test
  void aCometRuleThatGraftCannotSkipKeepsTheQueryOnComet() throws ReflectiveOperationException {
    String text = "SELECT /*+ REPARTITION(2) */ id FROM sales";
    SparkPlan cometScan =
        Plans.nodes(Sessions.stock().sql(text).queryExecution().executedPlan()).stream()
            .filter(node -> node.nodeName().startsWith("CometNativeScan"))
            .findFirst()
            .orElseThrow();
    // All sessions share the extensions, so the rule acts only where its key is set.
    SparkSession any = Sessions.stock();
    // Spark 4 has the method only in a subclass.
    ((SparkSessionExtensions) any.getClass().getMethod("extensions").invoke(any))
        .injectQueryStagePrepRule(session -> new Replacing(cometScan));
    SparkSession later = Sessions.set(Sessions.fallingBack(), Replacing.KEY, true);
    Dataset<Row> query = later.sql(text);

    assertThat(analysis(query, "Decision")).isEqualTo("Comet");
    assertThat(analysis(query, "Veto")).endsWith("CometNativeScanExec outside its rules");
    assertThat(analysis(Sessions.fallingBack().sql(text), "Decision")).isEqualTo("Spark");
  }

  /** Takes two texts of the same length, to swap in the class's constants. */
  private ForkedJvm patched(String className, String from, String to) throws IOException {
    String resource = className.replace('.', '/') + ".class";
    Path file = directory.resolve("patch").resolve(resource);
    Files.createDirectories(file.getParent());
    try (InputStream original = ClassLoader.getSystemResourceAsStream(resource)) {
      String bytes = new String(original.readAllBytes(), StandardCharsets.ISO_8859_1);
      assertThat(bytes.contains(from)).isTrue();
      Files.writeString(file, bytes.replace(from, to), StandardCharsets.ISO_8859_1);
    }
    return new ForkedJvm(directory)
        .withAgent()
        .first(directory.resolve("patch"))
        .conf(TunedSessions.TUNING, true);
  }

  /** Puts another plan in the place of any. */
  private static final class Replacing extends Rule<SparkPlan> {
    static final String KEY = "test.replacing";

    private final SparkPlan replacement;

    Replacing(SparkPlan replacement) {
      this.replacement = replacement;
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
      return conf().contains(KEY) ? replacement : plan;
    }
  }

  public static final class JoinJob {
    private JoinJob() {}

    public static void main(String[] arguments) {
      SparkSession spark = TunedSessions.favouring("hash-join");
      Dataset<Row> query =
          spark.sql(
              "SELECT /*+ MERGE(days) */ count(*) FROM sales JOIN days USING (day) WHERE kind = 'rest'");
      System.out.println(analysis(query, "Decision") + " " + query.collectAsList());
      spark.stop();
    }
  }
}
