package dev.graft.apps.veto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.verification.VerifyingSessions;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Data that is small on disk and large in memory, under a heap that is sized for Comet. */
@EnabledIfSystemProperty(named = "thorough", matches = "true")
class HeapIT {
  @Test
  void nothingThatSparksHeapCannotHoldGetsThere(@TempDir Path directory) throws Exception {
    Output job = new ForkedJvm(directory).withAgent().option("-Xmx1g").run(Job.class);

    assertThat(job.out())
        .containsExactly(
            "a fallback: Spark [[1000,165]], broadcast false",
            "a difference in few rows: Spark [[100,165]], broadcast true",
            "the same query for all rows: Spark [[1000,165]], broadcast false",
            "a list of packed text: Comet [[40000]], broadcast false");
  }

  public static final class Job {
    private static final String JOIN =
        "SELECT /*+ BROADCAST(wide) */ count(%s), max(length(text)) FROM small JOIN wide USING (id) WHERE id < %d";

    private Job() {}

    public static void main(String[] arguments) throws IOException {
      SparkSession spark = Sessions.plainSpark();
      spark.sql(
          "CREATE TABLE wide USING parquet AS SELECT id, repeat('x', 165) text FROM range(0, 2500000, 1, 2)");
      spark.sql("CREATE TABLE small USING parquet AS SELECT id FROM range(0, 1000, 1, 2)");
      try (Writer packed =
          new OutputStreamWriter(
              new GZIPOutputStream(Files.newOutputStream(Path.of("notes.txt.gzip"))), UTF_8)) {
        for (int line = 0; line < 40_000; line++) {
          packed.write(line + "ab".repeat(5000) + "\n");
        }
      }
      String differing = "nullif(checked_on(id), 'Comet')";
      run("a fallback", Sessions.fallingBack(), JOIN.formatted("*", 9_000_000));
      run(
          "a difference in few rows",
          VerifyingSessions.verifying(),
          JOIN.formatted(differing, 100));
      run(
          "the same query for all rows",
          VerifyingSessions.verifying(),
          JOIN.formatted(differing, 9_000_000));
      run(
          "a list of packed text",
          VerifyingSessions.verifying(),
          "SELECT size(collect_list(value)) FROM (SELECT /*+ REPARTITION(2, id) */ * FROM (SELECT length(value) id, value FROM text.`notes.txt.gzip`))");
      spark.stop();
    }

    private static void run(String label, SparkSession session, String text) {
      Dataset<Row> query = session.sql(text);
      List<Row> rows = query.collectAsList();
      System.out.println(
          label
              + ": "
              + Plans.analysis(query, "Decision")
              + " "
              + rows
              + ", broadcast "
              + Plans.names(query).contains("BroadcastExchangeExec"));
    }
  }
}
