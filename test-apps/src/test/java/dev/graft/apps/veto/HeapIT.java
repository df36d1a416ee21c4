package dev.graft.apps.veto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.ForkedJvm;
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

/** A broadcast that is small on disk and large in memory, under a heap that is sized for Comet. */
@EnabledIfSystemProperty(named = "thorough", matches = "true")
class HeapIT {
  @Test
  void aBroadcastThatSparksHeapCannotHoldStaysOnComet(@TempDir Path directory) throws Exception {
    Output job = new ForkedJvm(directory).withAgent().option("-Xmx1g").run(Job.class);
    assertThat(job.out())
        .satisfiesExactly(
            rows -> assertThat(rows).isEqualTo("[[1000,165]]"),
            veto ->
                assertThat(veto)
                    .matches(
                        "Spark is vetoed, because a broadcast could need .* MiB of a heap of .*"));
  }

  public static final class Job {
    private Job() {}

    public static void main(String[] arguments) {
      SparkSession spark = LocalSpark.withComet(Path.of("").toAbsolutePath()).getOrCreate();
      spark.sql(
          "CREATE TABLE wide USING parquet AS SELECT id, repeat('x', 165) text FROM range(0, 2500000, 1, 2)");
      spark.sql("CREATE TABLE small USING parquet AS SELECT id FROM range(0, 1000, 1, 2)");
      spark.conf().set(Sessions.OPTIMIZER, true);
      spark.conf().set(Sessions.THRESHOLD, Sessions.UNREACHABLE);
      Dataset<Row> query =
          spark.sql(
              "SELECT /*+ BROADCAST(wide) */ count(*), max(length(text)) FROM small JOIN wide USING (id)");
      System.out.println(query.collectAsList());
      System.out.println(Plans.analysis(query, "Veto"));
      spark.stop();
    }
  }
}
