package dev.graft.apps.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.launch.SmallJob;
import dev.graft.apps.session.LocalSpark;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that run one query and exit. */
class NightlyJobIT {
  private static final String HISTORY = "spark.graft.history.dir";
  private static final String BATCH = "spark.comet.batchSize";
  private static final int DIED = 9;

  @TempDir Path directory;

  @Test
  void aTrialThatKillsItsDriverIsMadeOnce() throws Exception {
    assertThat(night(0).out()).containsExactly("0 runs of comet");
    assertThat(night(0).out()).containsExactly("1 run of comet");
    Output deadly = night(DIED);
    assertThat(deadly.activity())
        .singleElement()
        .asString()
        .startsWith("INFO graft makes a trial of Comet with deadly@");
    assertThat(deadly.log())
        .anyMatch(
            line ->
                line.matches(
                    "WARN graft leaves out the candidate bad@\\w+: Comet rejects its value of "
                        + BATCH));
    Output last = night(0);
    assertThat(last.activity())
        .anyMatch(
            line ->
                line.matches(
                    "INFO graft excludes deadly@\\w+ for query \\S+, because it failed there.*"));
    assertThat(last.out())
        .singleElement()
        .asString()
        .matches("2 runs of comet; deadly@\\w+ failed, or has not reported back");
    assertThat(new HistoryFiles(directory.resolve("history"), "").runs())
        .containsExactly(
            "estimate finished", "estimate finished", "trial started", "estimate finished");
  }

  @Test
  @EnabledIfSystemProperty(named = "thorough", matches = "true")
  void aQueryThatKilledItsDriverOnCometRunsOnSparkNext() throws Exception {
    ForkedJvm jvm =
        new ForkedJvm(directory)
            .withAgent()
            .conf(HISTORY, "history")
            .conf(Sessions.THRESHOLD, 0)
            .conf("spark.comet.sparkToColumnar.enabled", true);
    jvm.expectingStatus(DIED).run(DyingJob.class);
    assertThat(jvm.expectingStatus(0).run(DyingJob.class).out())
        .containsExactly(
            "Comet is vetoed, because an earlier run failed there for an unknown reason");
  }

  @Test
  void aStoreThatNeverAnswersLeavesStockComet() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Output output =
          new ForkedJvm(directory)
              .withAgent()
              .conf(HISTORY, "hdfs://127.0.0.1:" + silent.getLocalPort() + "/history")
              .conf("spark.graft.history.deadline", "200ms")
              .conf(Sessions.THRESHOLD, Sessions.UNREACHABLE)
              .run(SmallJob.class, "comet");
      assertThat(output.out()).containsExactly("[[4905]] on Comet", "[[4905]] on Comet");
      assertThat(output.log())
          .filteredOn(line -> line.startsWith("WARN"))
          .containsExactly(
              "WARN graft cannot read its history, so it makes no trials, and runs a query that this application does not know on stock Comet:"
                  + " the directory missed spark.graft.history.deadline");
    }
  }

  private Output night(int status) throws Exception {
    return new ForkedJvm(directory)
        .withAgent()
        .conf(HISTORY, "history")
        .conf(Sessions.THRESHOLD, 0)
        .conf("spark.graft.candidate.native-range", "")
        .conf("spark.graft.candidate.bad", BATCH + "=many")
        .conf("spark.graft.candidate.deadly", BATCH + "=9000")
        .conf(BATCH, 8192)
        .expectingStatus(status)
        .run(Job.class);
  }

  /** Dies if the candidate's setting reaches its task, and never stops Spark. */
  public static final class Job {
    private Job() {}

    public static void main(String[] arguments) {
      SparkSession spark = LocalSpark.withComet(Path.of("").toAbsolutePath()).getOrCreate();
      UDF1<Long, Long> check =
          value -> {
            if ("9000".equals(TaskContext.get().getLocalProperty(BATCH))) {
              Runtime.getRuntime().halt(DIED);
            }
            return value;
          };
      spark.udf().register("check", check, DataTypes.LongType);
      Dataset<Row> query = spark.sql("SELECT check(id) + " + System.nanoTime() + " FROM range(9)");
      query.collect();
      System.out.println(Plans.analysis(query, "Evidence"));
    }
  }

  /** Dies in a task if it runs on Comet, as it would of a crash in native code. */
  public static final class DyingJob {
    private static volatile boolean isOnComet;

    private DyingJob() {}

    public static void main(String[] arguments) {
      SparkSession spark = LocalSpark.withComet(Path.of("").toAbsolutePath()).getOrCreate();
      UDF1<Long, Long> check =
          value -> {
            if (isOnComet) {
              Runtime.getRuntime().halt(DIED);
            }
            return value;
          };
      spark.udf().register("check", check, DataTypes.LongType);
      Dataset<Row> query = spark.sql("SELECT check(max(id)) FROM range(9)");
      isOnComet = Plans.usesComet(query);
      query.collect();
      System.out.println(Plans.analysis(query, "Reason"));
      spark.stop();
    }
  }
}
