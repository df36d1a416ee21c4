package dev.graft.apps.retry;

import static dev.graft.apps.harness.Sessions.set;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.graft.apps.harness.GraftLog;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.hadoop.ParquetOutputCommitter;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** After a retry, the target holds what one clean run leaves. */
class RetryWritesIT {
  private static final int ROWS = 1000;

  @RegisterExtension final GraftLog log = new GraftLog();
  @TempDir Path directory;
  private SparkSession spark;
  private Path target;

  /** Where the first attempt fails. */
  enum Stage {
    /** In a shuffle, before the write has begun. */
    EARLY(
        "SELECT /*+ REPARTITION(4, part) */ fail(id) id, day % 2 part FROM sales WHERE id < 1000"),
    /** In the write's last task, when others have finished. */
    LATE(
        "SELECT fail(id) id, part FROM (SELECT /*+ REPARTITION(4, id) */ id, day % 2 part FROM sales WHERE id < 1000)");

    final String query;

    Stage(String query) {
      this.query = query;
    }
  }

  @BeforeEach
  void start() {
    spark = FailingSessions.create();
    target = directory.resolve("target");
    spark.sql("DROP TABLE IF EXISTS retried");
  }

  @ParameterizedTest
  @CsvSource({
    "errorifexists, EARLY",
    "errorifexists, LATE",
    "ignore, EARLY",
    "ignore, LATE",
    "append, EARLY",
    "append, LATE",
    "overwrite, EARLY",
    "overwrite, LATE"
  })
  void eachSaveModeWritesItsRowsOnce(String mode, Stage stage) throws IOException {
    if (mode.equals("append") || mode.equals("overwrite")) {
      writeOldRows();
    }
    writer(stage).mode(mode).parquet(target.toString());
    assertRetriedTo(spark.read().parquet(target.toString()), mode.equals("append") ? 3 : 0);
    assertNoFileIsLeftOver();
  }

  @Test
  void ignoreLeavesWhatWasThereBefore() {
    writeOldRows();
    writer(Stage.EARLY).mode("ignore").parquet(target.toString());
    assertThat(spark.read().parquet(target.toString()).count()).isEqualTo(3);
  }

  @ParameterizedTest
  @EnumSource
  void aDynamicOverwriteReplacesOnlyItsOwnPartitions(Stage stage) throws IOException {
    writeOldRows();
    writer(stage)
        .mode("overwrite")
        .option("partitionOverwriteMode", "dynamic")
        .parquet(target.toString());
    assertRetriedTo(spark.read().parquet(target.toString()), 1);
    assertNoFileIsLeftOver();
  }

  @ParameterizedTest
  @EnumSource
  void anInsertAddsItsRowsOnce(Stage stage) {
    spark.sql("CREATE TABLE retried USING parquet PARTITIONED BY (part) AS SELECT -1L id, 1 part");
    spark.sql("INSERT INTO retried " + failing(stage));
    assertRetriedTo(spark.table("retried"), 1);
  }

  @ParameterizedTest
  @EnumSource
  void aTableIsCreatedWithItsRowsOnce(Stage stage) {
    spark.sql("CREATE TABLE retried USING parquet AS " + failing(stage));
    assertRetriedTo(spark.table("retried"), 0);
  }

  @ParameterizedTest
  @EnumSource
  void anIcebergMergeCommitsOnce(Stage stage) {
    createIcebergTable();
    String source = failing(stage);
    spark.sql(
        "MERGE INTO ice.retried USING ("
            + source
            + ") news ON retried.id = news.id WHEN NOT MATCHED THEN INSERT *");
    assertRetriedTo(spark.table("ice.retried"), 1);
    assertThat(spark.table("ice.retried.snapshots").count()).isEqualTo(2);
  }

  @Test
  void anIcebergCommitThatFailsIsNotRepeated() {
    createIcebergTable();
    String source = failing(Stage.LATE);
    FailingSessions.onComet =
        value -> {
          if (value == 0) {
            assertThat(
                    directory
                        .resolve("retried/metadata")
                        .toFile()
                        .renameTo(directory.resolve("moved").toFile()))
                .isTrue();
          }
        };
    assertThatThrownBy(() -> spark.sql("INSERT INTO ice.retried " + source))
        .isInstanceOf(Exception.class);
    assertThat(log.at("WARN")).noneMatch(line -> line.startsWith("graft retries"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"errorifexists", "ignore", "append", "overwrite"})
  void aFailureInTheCommitIsNotRetried(String mode) {
    DataFrameWriter<Row> writer = writer(Stage.LATE).mode(mode);
    FailingSessions.onComet = value -> {};
    set(spark, "spark.sql.parquet.output.committer.class", FailingCommitter.class.getName());
    assertThatThrownBy(() -> writer.parquet(target.toString()))
        .hasStackTraceContaining("after the commit");
    assertThat(spark.read().parquet(target.toString()).count()).isEqualTo(ROWS);
    assertThat(log.at("WARN")).singleElement().asString().endsWith("its commit had begun");
  }

  @Test
  void tasksThatCommitStraightToTheTargetAreNotRepeated() {
    DataFrameWriter<Row> writer =
        writer(Stage.LATE)
            .mode("append")
            .option("mapreduce.fileoutputcommitter.algorithm.version", 2);
    assertThatThrownBy(() -> writer.parquet(target.toString()))
        .hasRootCauseInstanceOf(IllegalStateException.class);
    assertThat(log.at("WARN"))
        .singleElement()
        .asString()
        .endsWith("its committer may have made the files of some tasks visible");
  }

  private void createIcebergTable() {
    set(spark, "spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog");
    set(spark, "spark.sql.catalog.ice.type", "hadoop");
    set(spark, "spark.sql.catalog.ice.warehouse", directory);
    set(spark, "spark.sql.autoBroadcastJoinThreshold", -1);
    spark.sql("CREATE TABLE ice.retried USING iceberg AS SELECT -1L id, 1 part");
  }

  private DataFrameWriter<Row> writer(Stage stage) {
    return spark.sql(failing(stage)).write().partitionBy("part");
  }

  private static String failing(Stage stage) {
    if (stage == Stage.LATE) {
      FailingSessions.onComet = FailingSessions::failLate;
    }
    return stage.query;
  }

  /** One row in each of the partitions 0, 1 and 2. */
  private void writeOldRows() {
    Sessions.plainSpark()
        .sql("SELECT -1 - id id, int(id) part FROM range(3)")
        .write()
        .partitionBy("part")
        .parquet(target.toString());
  }

  private void assertRetriedTo(Dataset<Row> written, int oldRows) {
    assertThat(log.at("WARN")).singleElement().asString().startsWith("graft retries");
    assertThat(
            written
                .selectExpr("count_if(id < 0)", "count_if(id >= 0)", "count(DISTINCT id)")
                .first()
                .toString())
        .isEqualTo("[%d,%d,%d]".formatted(oldRows, ROWS, oldRows + ROWS));
  }

  private void assertNoFileIsLeftOver() throws IOException {
    try (Stream<Path> files = Files.list(target)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .allMatch(name -> name.matches("part=\\d|_SUCCESS|\\._SUCCESS\\.crc"));
    }
  }

  public static final class FailingCommitter extends ParquetOutputCommitter {
    public FailingCommitter(org.apache.hadoop.fs.Path output, TaskAttemptContext context)
        throws IOException {
      super(output, context);
    }

    @Override
    public void commitJob(JobContext job) throws IOException {
      super.commitJob(job);
      throw new IOException("after the commit");
    }
  }
}
