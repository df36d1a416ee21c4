package dev.graft.apps.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Jars;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.session.LocalSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.xbean.asm9.ClassReader;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * On Sparks that no Comet in Maven is built for, and so with a stand-in. Each directory in {@code
 * -Dsparks} holds the jars of one.
 */
@EnabledIfSystemProperty(named = "sparks", matches = ".+")
class OtherSparksIT {
  static List<File> sparks() {
    return List.of(new File(System.getProperty("sparks")).listFiles(File::isDirectory));
  }

  @ParameterizedTest
  @MethodSource("sparks")
  void everyHookWorks(File spark, @TempDir Path directory) throws Exception {
    Output job =
        new ForkedJvm(directory)
            .withAgent()
            .classPath(spark.toPath().resolve("*").toString())
            .first(Path.of("classes").toAbsolutePath())
            .first(Path.of("test-classes").toAbsolutePath())
            .first(standIn(directory.resolve("comet")))
            .conf("spark.sql.extensions", "org.apache.comet.Extensions")
            .conf("spark.graft.history.dir", "history")
            .conf("spark.graft.candidate.small", "spark.comet.batchSize=64")
            .run(Job.class);

    assertThat(job.log()).containsExactly("INFO graft comet version=1.2.0 mode=ready");
    assertThat(job.out()).containsExactly("[[27]] [as set]", "[[27]] [64]", "[[27]] []");
    assertThat(new HistoryFiles(directory.resolve("history"), "").runs("candidate", "outcome"))
        .contains("comet finished", "spark finished");
  }

  private static Path standIn(Path classes) throws IOException {
    Jars.writeRenamed(
        new ClassReader(StandInComet.class.getName()), "org.apache.comet.Extensions", classes);
    for (String rule : List.of("CometScanRule", "CometExecRule")) {
      Jars.writeRenamed(
          new ClassReader(StandInRule.class.getName()), "org.apache.comet.rules." + rule, classes);
    }
    Files.writeString(classes.resolve("comet-git-info.properties"), "git.build.version=1.2.0");
    return classes;
  }

  /** Runs one query on stock Comet, with a candidate that has won, and as a fallback. */
  public static final class Job {
    public static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

    private static final String QUERY =
        """
        SELECT sum(place) FROM (
          SELECT a.day, rank() OVER (ORDER BY count(*), a.day) place
          FROM sales a JOIN sales b USING (id) LATERAL VIEW explode(array(1, 2)) AS copy
          WHERE a.day > 2 AND b.day IN (SELECT day FROM sales) AND b.id > (SELECT min(id) FROM sales)
          GROUP BY a.day ORDER BY a.day LIMIT 9)
        WHERE place > 1
        """;

    private Job() {}

    public static void main(String[] arguments) throws IOException {
      SparkSession spark = LocalSpark.plain(Path.of("").toAbsolutePath()).getOrCreate();
      spark.sql(
          "CREATE TABLE sales USING parquet PARTITIONED BY (day) AS SELECT id, id % 10 day FROM range(100)");
      spark.sql("SELECT max(id) FROM sales").collect();
      for (String threshold : List.of("0", "0.5", Sessions.UNREACHABLE)) {
        spark.sql("SET " + Sessions.THRESHOLD + "=" + threshold);

        String fingerprint = Plans.analysis(spark.sql(QUERY), "Fingerprint");
        if (threshold.equals("0.5")) {
          String small = "small@" + Integer.toHexString("{spark.comet.batchSize=64}".hashCode());
          new HistoryFiles(Path.of("history"), fingerprint)
              .plant("", 0.5, "history " + small + " 1");
        }
        Dataset<Row> query = spark.sql(QUERY);
        // Planning begins with stock Comet. Only what AQE does afterwards counts.
        query.queryExecution().executedPlan();
        SEEN.clear();
        System.out.println(query.collectAsList() + " " + SEEN);
      }
      spark.stop();
    }
  }
}
