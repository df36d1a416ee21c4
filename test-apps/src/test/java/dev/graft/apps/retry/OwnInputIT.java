package dev.graft.apps.retry;

import static dev.graft.apps.harness.Sessions.set;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.graft.apps.harness.GraftLog;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.harness.TunedSessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that overwrite what they read. That works as long as a shuffle reads it first, and once. */
@Tag("learning")
class OwnInputIT {
  private static final int ROWS = 20_000;

  @RegisterExtension final GraftLog log = new GraftLog();
  @TempDir Path directory;
  private SparkSession spark;
  private String facts;

  @BeforeEach
  void start() {
    spark = FailingSessions.create();

    facts = directory.resolve("facts").toString();
    plain().range(0, ROWS, 1, 2).write().parquet(facts);
  }

  @AfterEach
  void end() {
    spark.catalog().clearCache();
    spark.sql("DROP TABLE IF EXISTS moved");
  }

  @ParameterizedTest
  @ValueSource(strings = {"files", "rdd", "v2", "link", "mount", "cache", "partition", "subquery"})
  void anOverwriteThatMayHaveDeletedItsInputIsNotRetried(String way) throws IOException {
    // Or a retry would only fail again.
    set(spark, "spark.sql.files.ignoreMissingFiles", true);
    Dataset<Row> rows = failingLate(read(way));

    assertThatThrownBy(() -> rows.write().mode("overwrite").parquet(facts))
        .hasRootCauseInstanceOf(IllegalStateException.class);
    assertThat(log.at("WARN"))
        .singleElement()
        .asString()
        .endsWith("it may have deleted its own input");
  }

  @ParameterizedTest
  @CsvSource({
    "files, facts2",
    "v2, facts2",
    "link, other",
    "partition, other",
    "checkpoint, facts"
  })
  void oneWhoseInputIsSafeIsRetried(String way, String target) throws IOException {
    String path = directory.resolve(target).toString();
    failingLate(read(way)).write().mode("overwrite").parquet(path);

    assertThat(plain().read().parquet(path).count()).isEqualTo(ROWS);
    assertThat(log.at("WARN")).singleElement().asString().startsWith("graft retries");
  }

  @ParameterizedTest
  @EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
  @CsvSource({
    "files, facts, overwrite",
    "link, facts, overwrite",
    "files, other, overwrite",
    "files, other, append"
  })
  void aBroadcastNeverDelaysAReadUntilTheTargetIsDeleted(String way, String target, String mode)
      throws IOException {
    TunedSessions.favour(spark, "broadcast");
    // Or Spark would broadcast so small a table by itself.
    set(spark, "spark.sql.sources.fileCompressionFactor", 1e5);
    String path = directory.resolve(target).toString();
    for (int night = 0; night < 3; night++) {
      read(way)
          .join(spark.table("sales").where("item = 3"), new String[] {"id"}, "left")
          // AQE drops this join's shuffle if that has yet to begin.
          .join(spark.table("days"), new String[] {"day"}, "left")
          .select("id")
          .write()
          .mode(mode)
          .parquet(path);
      assertThat(plain().read().parquet(path).distinct().count()).isEqualTo(ROWS);
    }
    assertThat(log.at("INFO").stream().anyMatch(line -> line.contains("to Comet with broadcast")))
        .isEqualTo(mode.equals("append"));
  }

  /** The scan of the target then waits for a broadcast, and AQE may drop the shuffle above it. */
  @ParameterizedTest
  @CsvSource({"facts, BROADCAST, Comet", "facts, MERGE, Spark", "other, BROADCAST, Spark"})
  void norDoesAnotherEngine(String target, String hint, String engine) throws IOException {
    set(
        set(spark, Sessions.THRESHOLD, Sessions.UNREACHABLE),
        "spark.sql.autoBroadcastJoinThreshold",
        -1);
    read("files").createOrReplaceTempView("facts");
    String rows =
        "SELECT /*+ %s(days) */ facts.id FROM facts LEFT JOIN days ON id = days.day LEFT JOIN sales ON facts.id + 1 = sales.id"
            .formatted(hint);
    String path = directory.resolve(target).toString();
    spark.sql(rows).write().mode("overwrite").parquet(path);

    assertThat(log.at("INFO").stream().anyMatch(line -> line.contains("to Spark")))
        .isEqualTo(engine.equals("Spark"));
    assertThat(plain().read().parquet(path).count()).isEqualTo(ROWS);
  }

  @Test
  void norWhereTheScanOfTheTargetWaitsForACache() throws IOException {
    set(
        set(spark, Sessions.THRESHOLD, Sessions.UNREACHABLE),
        "spark.sql.autoBroadcastJoinThreshold",
        -1);
    read("files")
        .union(spark.range(-1, 0).toDF().cache())
        .join(spark.table("sales"), new String[] {"id"}, "left")
        .select("id")
        .write()
        .mode("overwrite")
        .parquet(facts);

    assertThat(log.at("INFO")).noneMatch(line -> line.contains("to Spark"));
    assertThat(plain().read().parquet(facts).count()).isEqualTo(ROWS + 1);
  }

  /** Iceberg's commit deletes no file, and a table that it reads has a known location. */
  @Test
  void icebergIsNoReasonForAVeto() {
    set(spark, "spark.sql.catalog.own", "org.apache.iceberg.spark.SparkCatalog");
    set(spark, "spark.sql.catalog.own.type", "hadoop");
    set(spark, "spark.sql.catalog.own.warehouse", directory.resolve("iceberg"));
    spark.sql("CREATE TABLE own.ids USING iceberg AS SELECT id FROM range(0, 100, 1, 1)");
    set(spark, Sessions.THRESHOLD, Sessions.UNREACHABLE);
    set(spark, "spark.sql.autoBroadcastJoinThreshold", -1);
    String rows =
        "SELECT /*+ BROADCAST(days) */ ids.id FROM own.ids JOIN days ON id = days.day JOIN sales ON ids.id + 1 = sales.id";

    assertThat(
            List.of(
                "INSERT OVERWRITE own.ids " + rows,
                "MERGE INTO own.ids USING (%s) news ON ids.id = news.id WHEN MATCHED THEN DELETE"
                    .formatted(rows)))
        .allSatisfy(
            write ->
                assertThat(Plans.explain(spark, write))
                    .contains("Graft Analysis")
                    .doesNotContain("own input"));
    spark.sql(rows).write().mode("overwrite").parquet(facts);
    assertThat(log.at("INFO")).anyMatch(line -> line.contains("to Spark"));
  }

  private Dataset<Row> read(String way) throws IOException {
    set(spark, "spark.sql.sources.useV1SourceList", way.equals("v2") ? "" : "parquet");
    Dataset<Row> files = spark.read().parquet(facts);
    return switch (way) {
      case "rdd" -> spark.createDataFrame(files.javaRDD(), files.schema());
      case "cache" -> files.cache();
      case "checkpoint" -> files.localCheckpoint();
      case "link" -> {
        Path link = directory.resolve("link");
        Files.deleteIfExists(link);
        yield spark.read().parquet(Files.createSymbolicLink(link, Path.of(facts)).toString());
      }
      case "mount" -> {
        set(spark, "fs.viewfs.mounttable.own.link./mounted", directory.toUri());
        yield spark.read().parquet("viewfs://own/mounted/facts");
      }
      case "partition" -> {
        spark.sql("CREATE TABLE moved (id long, part int) USING parquet PARTITIONED BY (part)");
        spark.sql("ALTER TABLE moved ADD PARTITION (part = 1) LOCATION '" + facts + "'");
        yield spark.table("moved").select("id");
      }
      case "subquery" -> {
        files.createOrReplaceTempView("facts");
        yield spark.sql("SELECT id FROM sales WHERE id < (SELECT count(*) FROM facts)");
      }
      default -> files;
    };
  }

  /** With an operator that Comet runs, so that the first attempt is Comet's. */
  private Dataset<Row> failingLate(Dataset<Row> rows) {
    return rows.union(spark.sql("SELECT id FROM sales WHERE id < 0"))
        .repartition(2, col("id"))
        .selectExpr("fail(id) id");
  }

  private static SparkSession plain() {
    return set(Sessions.plainSpark(), Sessions.OPTIMIZER, false);
  }
}
