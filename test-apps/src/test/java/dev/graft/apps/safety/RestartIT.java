package dev.graft.apps.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.session.LocalSpark;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = "thorough", matches = "true")
class RestartIT {
  @Test
  void aSecondContextHasItsOwnSettingsAndTheJvmExitsByItself(@TempDir Path directory)
      throws Exception {
    Output job = new ForkedJvm(directory).withAgent().run(Job.class);

    assertThat(job.out())
        .containsExactly(
            "on Comet: false, with metrics: true", "on Comet: true, with metrics: true");
    assertThat(job.log()).singleElement().asString().endsWith("mode=ready");
    assertThat(new HistoryFiles(directory.resolve("first"), "").runs("candidate"))
        .containsExactly("spark");
    assertThat(new HistoryFiles(directory.resolve("second"), "").runs("candidate"))
        .containsExactly("comet");
  }

  /** Stops its first context, and not its second. */
  public static final class Job {
    private Job() {}

    public static void main(String[] arguments) {
      run("first", Sessions.UNREACHABLE).stop();
      run("second", "0");
    }

    private static SparkSession run(String history, String threshold) {
      SparkSession spark =
          LocalSpark.withComet(Path.of("").toAbsolutePath())
              .config("spark.graft.history.dir", history)
              .config(Sessions.THRESHOLD, threshold)
              .getOrCreate();
      Dataset<Row> query = spark.sql("SELECT /*+ REPARTITION(2, id) */ * FROM range(9)");
      query.collect();
      System.out.printf(
          "on Comet: %s, with metrics: %s%n",
          Plans.usesComet(query),
          spark.sparkContext().env().metricsSystem().getSourcesByName("graft").nonEmpty());
      return spark;
    }
  }
}
