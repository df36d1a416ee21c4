package dev.graft.apps.veto;

import static dev.graft.apps.harness.Plans.analysis;
import static dev.graft.apps.harness.Plans.usesComet;
import static dev.graft.apps.harness.Sessions.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Answers;
import dev.graft.apps.harness.GraftLog;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The threshold asks for Spark, so a query that stays on Comet is held there by a veto. */
class VetoesIT {
  private static final String TOTALS = "SELECT item, sum(amount) total FROM sales GROUP BY item";

  @RegisterExtension final GraftLog log = new GraftLog();
  private final SparkSession session = Sessions.fallingBack();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Sample                    | SELECT * FROM sales TABLESAMPLE (10 PERCENT) REPEATABLE (7)
      Rand                      | SELECT id FROM sales WHERE rand(7) < 0.5
      MonotonicallyIncreasingID | SELECT monotonically_increasing_id() FROM sales
      SparkPartitionID          | SELECT id FROM sales WHERE id > (SELECT max(part) FROM (SELECT spark_partition_id() part FROM days))
      no ORDER BY               | SELECT * FROM sales LIMIT 5
      First                     | SELECT item, first(id) FROM sales GROUP BY item
      RowNumber                 | SELECT row_number() OVER (ORDER BY item) FROM sales
      CollectList               | SELECT item, collect_list(id) FROM sales GROUP BY item
      """)
  void aResultThatDependsOnPartitioningOrRowOrderStaysOnComet(String cause, String text) {
    Dataset<Row> query = session.sql(text);
    assertThat(usesComet(query)).isTrue();
    assertThat(analysis(query, "Veto")).startsWith("Spark is vetoed, because").contains(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM sales ORDER BY id LIMIT 5",
        "SELECT count(DISTINCT item), count(DISTINCT amount), sum(id) FROM sales",
        "SELECT rank() OVER (ORDER BY item) FROM sales",
        "SELECT item, size(collect_set(amount)) FROM sales GROUP BY item",
        "SELECT id FROM sales WHERE EXISTS (SELECT * FROM days)",
        "SELECT /*+ BROADCAST(days) */ id FROM sales JOIN days USING (day)"
      })
  void anOrdinaryQueryIsNotVetoed(String text) {
    assertThat(Plans.explain(session.sql(text))).contains("Decision: Spark").doesNotContain("Veto");
  }

  @Test
  void aFunctionOfWholePartitionsSeesThoseOfStockComet() {
    assertThat(firstOfEachPartition(session)).isEqualTo(firstOfEachPartition(Sessions.stock()));
    assertThat(analysis(mapPartitions(session), "Veto")).contains("MapPartitions");
  }

  @Test
  void theOrderOfACollectedArrayShowsThroughAUsersFunction() {
    Dataset<Long> firsts =
        session
            .sql("SELECT collect_set(id) FROM sales GROUP BY item")
            .map((MapFunction<Row, Long>) row -> row.<Long>getList(0).get(0), Encoders.LONG());

    assertThat(analysis(firsts, "Veto")).contains("CollectSet");
  }

  @Test
  void andThroughAMapThatKeepsTheLastOfEqualKeys() {
    String lookUp = "SELECT map_from_entries(collect_list(struct(day, id)))[1] FROM sales";

    assertThat(
            analysis(set(session, "spark.sql.mapKeyDedupPolicy", "LAST_WIN").sql(lookUp), "Veto"))
        .contains("CollectList");
  }

  @Test
  void zipWithIndexNumbersTheRowsAsOnStockComet() {
    JavaRDD<Row> rows = session.sql(TOTALS).javaRDD();
    assertThat(rows.toDebugString()).contains("Comet");
    assertThat(rows.zipWithIndex().collect())
        .isEqualTo(Sessions.stock().sql(TOTALS).javaRDD().zipWithIndex().collect());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCacheOrCheckpointHoldsTheRowsOfStockCometEvenAfterAnActionOnSpark(boolean cached) {
    assertThat(sampleOfKept(session, cached)).isEqualTo(sampleOfKept(Sessions.stock(), cached));
  }

  @Test
  void aPinOverridesAVeto() {
    Dataset<Row> query = Sessions.pinnedToSpark().sql("SELECT rand(7) FROM sales");
    assertThat(usesComet(query)).isFalse();
    assertThat(analysis(query, "Veto")).contains("Rand");
  }

  @Test
  void lostRowsOutrankAnOpenResult() {
    String byKey = "SELECT /*+ REPARTITION(key) */ cast(id AS decimal(38, 0)) key FROM sales";
    Dataset<Row> cached = Sessions.pinnedToSpark().sql(byKey).cache();
    try {
      Dataset<Row> reader =
          session.sql("SELECT rand(7) FROM (" + byKey + ") JOIN sales ON key = id");
      assertThat(usesComet(reader)).isFalse();
      assertThat(analysis(reader, "Reason")).contains("wide decimals");
      assertThat(log.at("WARN")).singleElement().asString().contains("so a join may lose rows");
    } finally {
      cached.unpersist(true);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      value = {"spark.graft.comet.mode=observ", "spark.comet.cbo.enabled=flase"})
  void aRestraintThatCannotBeReadLeavesStockComet(String key, String value) {
    assertThat(usesComet(set(session, key, value).sql(TOTALS))).isTrue();
    assertThat(log.at("WARN")).singleElement().asString().contains("mode=off: cannot read " + key);
  }

  private static List<String> sampleOfKept(SparkSession session, boolean cached) {
    Dataset<Row> totals = session.sql(TOTALS);
    totals.collect();
    Dataset<Row> kept = cached ? totals.cache() : totals.localCheckpoint();
    try {
      assertThat(Plans.explain(cached ? kept.select("item") : totals).split("== Graft", -1)[0])
          .contains("CometHashAggregate");
      return Answers.of(() -> kept.sample(0.5, 7));
    } finally {
      kept.unpersist(true);
    }
  }

  private static List<Long> firstOfEachPartition(SparkSession session) {
    return mapPartitions(session).collectAsList();
  }

  private static Dataset<Long> mapPartitions(SparkSession session) {
    MapPartitionsFunction<Row, Long> first =
        rows -> List.of(rows.hasNext() ? rows.next().getLong(0) : -1).iterator();
    return session.sql(TOTALS).mapPartitions(first, Encoders.LONG());
  }
}
