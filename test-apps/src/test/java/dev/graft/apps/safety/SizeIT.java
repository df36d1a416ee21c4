package dev.graft.apps.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.graft.agent.spark.size.PlanDescriber;
import dev.graft.apps.data.CountedFiles;
import dev.graft.apps.data.LargePlan;
import dev.graft.apps.harness.CommandLine;
import dev.graft.apps.harness.GraftLog;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import scala.collection.JavaConverters;

@Tag("learning")
class SizeIT {
  @RegisterExtension final GraftLog log = new GraftLog();

  @ParameterizedTest
  @EnumSource
  void aLargePlanIsDecided(LargePlan plan) {
    Dataset<Row> query = plan.query(Sessions.fallingBack(), plan.fullSize / 20);

    assertThat(Plans.analysis(query, "Reason")).endsWith("is below the threshold");
    assertThat(log.at("WARN")).isEmpty();
  }

  @Test
  @SuppressWarnings("deprecation") // Scala 2.12 has no other.
  void aPlanPastTheLimitIsDeclined() {
    SparkPlan range = Sessions.stock().range(1).queryExecution().sparkPlan();
    SparkPlan union =
        new UnionExec(JavaConverters.asScalaBuffer(Collections.nCopies(10_000, range)).toList());

    assertThatThrownBy(() -> PlanDescriber.describe(union, 1))
        .hasMessage("its plan has more than 10000 operators");
  }

  @Test
  void decidingListsAndOpensNoFile(@TempDir Path directory) {
    SparkSession writer = Sessions.plainSpark();
    CountedFiles.register(writer);
    writer.table("sales").write().mode("append").partitionBy("day").parquet(directory.toString());
    writer.sql("CREATE TABLE counted_sales USING parquet LOCATION 'counted:" + directory + "'");
    writer.sql("MSCK REPAIR TABLE counted_sales");

    for (String table : List.of("counted_sales", "parquet.`counted:" + directory + "`")) {
      for (String filter : List.of("day = 1", "item = 1")) {
        String text = "SELECT max(id) FROM " + table + " WHERE " + filter;
        long stock = callsToPlan(Sessions.stock(), text);
        assertThat(callsToPlan(Sessions.keeping(), text)).as(text).isEqualTo(stock);
        assertThat(callsToPlan(Sessions.fallingBack(), text)).as(text).isEqualTo(stock);
      }
    }
    assertThat(CountedFiles.CALLS).hasPositiveValue();
  }

  @Test
  void aFilePastALimitIsDeclinedInASmallHeap(@TempDir Path directory) throws Exception {
    try (RandomAccessFile huge =
        new RandomAccessFile(directory.resolve("huge.conf").toFile(), "rw")) {
      huge.setLength(1L << 32);
    }
    Files.write(
        directory.resolve("many.conf"),
        IntStream.range(0, 40_000).mapToObj(key -> "spark.graft." + key).toList());
    Files.writeString(directory.resolve("long.conf"), "spark.graft." + "x".repeat(1_000_000));

    Output check =
        new CommandLine(directory, Map.of("JDK_JAVA_OPTIONS", "-Xmx32m"))
            .run(1, "check", "huge.conf", "many.conf", "long.conf");

    assertThat(String.join("\n", check.error()))
        .contains(
            "huge.conf: it is larger than 1 MiB",
            "many.conf: it has more than 2000 keys",
            "x... in ")
        .hasSizeLessThan(2000);
  }

  private static long callsToPlan(SparkSession session, String text) {
    QueryExecution query = session.sql(text).queryExecution();
    query.sparkPlan();
    long before = CountedFiles.CALLS.get();
    query.executedPlan();
    return CountedFiles.CALLS.get() - before;
  }
}
