package dev.graft.apps.learning;

import static dev.graft.apps.harness.Plans.analysis;
import static dev.graft.apps.harness.Sessions.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.harness.TunedSessions;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("learning")
class MeasuredSizesIT {
  private static final String ON_NEWEST = "1\\.2\\.0";

  /** Spark takes the build side for as large as its table, and the filter leaves ten rows. */
  private static final String JOIN =
      "SELECT %s a.%s FROM events a JOIN (SELECT id FROM events WHERE hash %% 200000 = 7) b ON a.id = b.id";

  private final SparkSession spark = Sessions.stock();

  @BeforeAll
  static void createTable() {
    Sessions.plainSpark()
        .sql(
            "CREATE TABLE events USING parquet AS SELECT id, xxhash64(id) hash, id % 3 a, id % 5 b, id % 7 c, id % 11 d FROM range(0, 1000000, 1, 2)");
  }

  @ParameterizedTest
  @CsvSource({"observe, choose, amount", "spark, comet, item", "comet, spark, day"})
  void theNextEstimateHasTheRowsOfAnyEarlierRun(String first, String next, String column) {
    String query =
        "SELECT id, max(%s) FROM sales JOIN days USING (day) WHERE id %% 1000 < 4 GROUP BY id"
            .formatted(column);
    Dataset<Row> unseen = set(spark, Sessions.MODE, first).sql(query);
    assertThat(analysis(unseen, "Sizes")).isEqualTo("estimated");
    assertThat(unseen.collectAsList()).hasSize(40);

    Dataset<Row> again = set(spark, Sessions.MODE, next).sql(query);
    assertThat(analysis(again, "Sizes")).endsWith("estimated for 0; the result's is measured");
    assertThat(analysis(again, "Estimated rows")).isEqualTo("10,010 read, 40 in the result");
  }

  @Test
  void sizesGrowWithTheInput() {
    String query = "SELECT id FROM range(%d) WHERE id %% 100 = 1 ORDER BY id";
    spark.sql(query.formatted(10_000)).collect();
    assertThat(analysis(spark.sql(query.formatted(30_000)), "Estimated rows"))
        .isEqualTo("30,000 read, 300 in the result");
  }

  @Test
  @EnabledIfSystemProperty(named = "comet.version", matches = ON_NEWEST)
  void theSecondRunBroadcastsASmallSideAndDoesNotShuffleTheLargeOne() {
    SparkSession tuned = broadcasting();
    String query = JOIN.formatted("", "a");
    Dataset<Row> first = tuned.sql(query);
    List<Row> rows = first.collectAsList();
    Dataset<Row> second = tuned.sql(query);

    assertThat(analysis(first, "Decision")).isEqualTo("Comet");
    assertThat(analysis(second, "Decision")).isEqualTo("Comet with broadcast");
    assertThat(second.collectAsList()).isNotEmpty().containsExactlyInAnyOrderElementsOf(rows);
    assertThat(Plans.names(second)).contains("CometBroadcastHashJoinExec");
    assertThat(Plans.nodes(second.queryExecution().executedPlan()))
        .filteredOn(Exchange.class::isInstance)
        .allMatch(exchange -> exchange.outputPartitioning().numPartitions() == 1);
    assertThat(analysis(tuned.sql(query), "Decision")).isEqualTo("Comet with broadcast");
  }

  @ParameterizedTest
  @EnabledIfSystemProperty(named = "comet.version", matches = ON_NEWEST)
  @CsvSource({
    "/*+ MERGE(b) */, b, spark.unrelated",
    "'', c, spark.sql.autoBroadcastJoinThreshold",
    "'', d + rand(7), spark.unrelated"
  })
  void aHintAThresholdAndThePartitioningStand(String hint, String column, String key) {
    SparkSession tuned = set(broadcasting(), key, 10 << 20);
    tuned.sql(JOIN.formatted(hint, column)).collect();
    Dataset<Row> second = tuned.sql(JOIN.formatted(hint, column));

    assertThat(analysis(second, "Sizes")).startsWith("measured");
    assertThat(analysis(second, "Decision")).isEqualTo("Comet");
  }

  @Test
  void theHeapVetoTrustsMeasuredRowsOnlyForTheSameLiterals() {
    // A join has no useful bound, as every row may match every other.
    String query =
        "SELECT /*+ BROADCAST(pairs) */ count(*) FROM sales JOIN (SELECT /*+ MERGE(y) */ x.id FROM events x JOIN events y ON x.id = y.id WHERE x.id < %d) pairs ON sales.id = pairs.id";
    // With AQE, the broadcast would be measured instead.
    SparkSession leaving = set(Sessions.fallingBack(), Sessions.ADAPTIVE, false);
    Dataset<Row> first = leaving.sql(query.formatted(10));
    first.collect();

    assertThat(analysis(first, "Veto")).contains("a broadcast");
    assertThat(analysis(leaving.sql(query.formatted(10)), "Decision")).isEqualTo("Spark");
    assertThat(analysis(leaving.sql(query.formatted(900_000)), "Veto")).contains("a broadcast");
  }

  /** Spark would broadcast so small a table by itself. */
  private static SparkSession broadcasting() {
    return set(
        TunedSessions.favouring("broadcast"), "spark.sql.sources.fileCompressionFactor", 100);
  }
}
