package dev.graft.apps.tuning;

import static dev.graft.apps.harness.Plans.analysis;
import static dev.graft.apps.harness.Plans.explain;
import static dev.graft.apps.harness.Plans.names;
import static dev.graft.apps.harness.Sessions.set;
import static dev.graft.apps.harness.TunedSessions.favouring;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Answers;
import dev.graft.apps.harness.GraftLog;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.harness.TunedSessions;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
class TuningIT {
  private static final String CSV_KEY = "spark.comet.convert.csv.enabled";
  private static final String CSV_TOTALS = "SELECT k, sum(v) FROM in_csv GROUP BY k";
  private static final String MERGE_JOIN =
      "SELECT /*+ MERGE(days) */ day, id FROM sales JOIN days USING (day)";

  @RegisterExtension final GraftLog log = new GraftLog();

  @BeforeAll
  static void createTables() {
    SparkSession spark = Sessions.plainSpark();
    String rows = " AS SELECT id, id % 7 k, id % 5 v, 's' || id % 3 s FROM range(0, 2000, 1, 1)";
    for (String format : List.of("csv", "json", "orc")) {
      spark.sql("CREATE TABLE in_" + format + " USING " + format + rows);
    }
    spark.sql("CREATE TABLE in_nested USING json AS SELECT id % 7 k, array(id) a FROM range(99)");
    spark.sql(
        "CREATE TABLE wide USING parquet AS SELECT id, xxhash64(id) k, id % 5 v, md5(string(id)) s FROM range(0, 300000, 1, 1)");
  }

  @AfterEach
  void nothingWentWrong() {
    assertThat(log.at("WARN")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      csv-input     | CometSparkToColumnarExec | SELECT k, sum(v) FROM in_csv GROUP BY k
      json-input    | CometSparkToColumnarExec | SELECT s, sum(v) FROM in_json GROUP BY s
      orc-input     | CometSparkToColumnarExec | SELECT s, sum(v) FROM in_orc GROUP BY s
      shuffle-input | CometSparkToColumnarExec | SELECT /*+ MERGE(days) */ max(v), max(kind) FROM in_csv JOIN days ON k = day
      hash-join     | CometHashJoinExec        | SELECT /*+ MERGE(days) */ day, id FROM sales JOIN days USING (day)
      native-range  | CometRangeExec           | SELECT id % 7, count(*) FROM range(1000) GROUP BY 1
      """)
  void aSwitchChangesThePlanAndNoRow(String name, String operator, String text) {
    assertThat(names(runTuned(name, text))).contains(operator);
    assertThat(names(Sessions.stock().sql(text))).doesNotContain(operator);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      row-filter   | pushdown_rows_pruned                 | SELECT * FROM wide WHERE id = 77
      top-k        | dynamic_filter_topk_filters_attached | SELECT * FROM wide ORDER BY id LIMIT 3
      skip-partial | skipped_aggregation_rows             | SELECT count(*), max(n) FROM (SELECT k, count(*) n FROM wide GROUP BY k, id, s)
      """)
  void aSwitchInsideNativeCodeTakesEffectAndChangesNoRow(String name, String metric, String text) {
    Dataset<Row> stock = Sessions.stock().sql(text);
    stock.collectAsList();

    assertThat(total(metric, runTuned(name, text))).isPositive();
    assertThat(total(metric, stock)).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      json-input  | nested             | SELECT k, max(size(a)) FROM in_nested GROUP BY k
      csv-input   | Divide would move  | SELECT k, count(*) FROM in_csv WHERE v <> 0 AND id / v > 9 GROUP BY k
      csv-input   | Rand               | SELECT k, count(*) FROM in_csv WHERE rand(7) < 0.5 GROUP BY k
      round-robin | would pile up      | SELECT /*+ REPARTITION(4) */ * FROM (SELECT k, v FROM wide GROUP BY k, v)
      round-robin | too few rows       | SELECT /*+ REPARTITION(2000) */ * FROM wide
      round-robin | too few rows       | SELECT md5(string(id)) FROM (SELECT /*+ REPARTITION(200) */ * FROM sales)
      round-robin | too few rows       | SELECT md5(s) FROM (SELECT /*+ REPARTITION(4) */ * FROM wide WHERE s = 'rare')
      csv-input   | Multiply would     | SELECT k, sum(id * v) FILTER (WHERE id < 9) FROM in_csv GROUP BY k
      csv-input   | Md5 would move     | SELECT 'a' FROM wide w JOIN in_csv c ON w.v = c.id UNION ALL SELECT md5(kind) FROM days JOIN in_csv c ON bigint(day) = c.id
      row-filter  | may evaluate       | SELECT * FROM wide WHERE id = 77 AND id / v > 9
      """)
  void anUnsafeSwitchIsVetoedWithItsReason(String name, String reason, String text) {
    Dataset<Row> query = favouring(name).sql(text);

    assertThat(analysis(query, "Decision")).doesNotContain(name);
    assertThat(explain(query).lines())
        .filteredOn(line -> line.startsWith("Veto: Comet with " + name))
        .anyMatch(line -> line.contains(reason));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      true  | none   | concat('s', id % 3)
      true  | zlib   | if(id > 1500, NULL, repeat('s', id % 300))
      false | none   | if(id = 1999, string(X'61FF'), concat('z', id % 3))
      false | snappy | if(id = 1999, string(X'6DFF'), if(id % 2 = 0, 'a', 'z'))
      false | zstd   | concat(md5(string(id)), string(X'FF'))
      """)
  void orcStringsGoThroughArrowOnlyIfTheirDictionariesAreAscii(
      boolean isConverted, String codec, String value, @TempDir Path directory) {
    SparkSession session = favouring("orc-input");
    Sessions.plainSpark()
        .range(0, 2000, 1, 2)
        .selectExpr("id", value + " S")
        .write()
        .mode("overwrite")
        .option("compression", codec)
        .orc(directory.toString());
    Dataset<Row> query =
        session.read().schema("s STRING").orc(directory.toString()).groupBy("s").count();

    assertThat(explain(query))
        .contains(isConverted ? "Switch: orc-input" : "may not be valid UTF-8");
  }

  @Test
  void withoutAqeNoJoinBecomesAHashJoin() {
    Dataset<Row> query = set(favouring("hash-join"), Sessions.ADAPTIVE, false).sql(MERGE_JOIN);

    assertThat(names(query)).contains("CometSortMergeJoinExec");
    assertThat(analysis(query, "Veto")).contains("nothing measures the build side");
  }

  @Test
  void aBuildSideThatIsSmallOnlyOnDiskKeepsItsMergeJoin() {
    Sessions.plainSpark()
        .sql(
            "CREATE TABLE packed USING parquet AS SELECT id k, repeat('x', 2000) s FROM range(0, 100000, 1, 1)");
    Dataset<Row> query =
        runTuned(
            "hash-join",
            "SELECT /*+ MERGE(p) */ max(length(concat(p.s, w.s))) FROM packed p JOIN packed w ON p.k = w.k + 1");

    assertThat(query.queryExecution().executedPlan().toString()).contains("CometHashJoin");
    assertThat(names(query)).contains("CometSortMergeJoinExec").doesNotContain("CometHashJoinExec");
  }

  @Test
  void aSwitchThatTasksReadIsNotSetWhileTheyMayFillACache() {
    SparkSession session = favouring("row-filter");
    Dataset<Row> cached = session.sql("SELECT * FROM days").cache();
    try {
      assertThat(
              analysis(
                  session.sql("SELECT * FROM wide JOIN days ON v = day WHERE id = 77"), "Veto"))
          .contains("behind a cache");
    } finally {
      cached.unpersist(true);
    }
  }

  @Test
  void arrowInputDoesNotBringOnTheSessionsRoundRobinByHash() {
    SparkSession session =
        set(
            favouring("csv-input"),
            "spark.comet.native.shuffle.partitioning.roundrobin.enabled",
            true);

    assertThat(explain(session.sql("SELECT k + v FROM in_csv").repartition(4))).contains("pile up");
  }

  @Test
  void aSortThatTheMergeJoinProvidedIsNotLost() {
    String sorted =
        "SELECT /*+ MERGE(b) */ a.item FROM sales a JOIN sales b ON a.item = b.id SORT BY a.item";

    assertThat(favouring("hash-join").sql(sorted).collectAsList())
        .isEqualTo(Sessions.stock().sql(sorted).collectAsList());
  }

  @Test
  void roundRobinFillsTheFilesEvenlyWithEqualRows(@TempDir Path directory) {
    SparkSession session = favouring("round-robin");
    Dataset<Row> rows = session.sql("SELECT /*+ REPARTITION(4) */ v FROM wide");
    rows.write().mode("overwrite").parquet(directory.toString());

    assertThat(explain(rows)).contains("CometNativeShuffle", "Decision: Comet with round-robin");
    assertThat(
            Sessions.plainSpark()
                .read()
                .parquet(directory.toString())
                .groupBy("_metadata.file_name")
                .count()
                .collectAsList())
        .hasSize(4)
        .allSatisfy(file -> assertThat(file.getLong(1)).isBetween(67_500L, 82_500L));
  }

  @Test
  void switchesCombine() {
    Dataset<Row> query =
        favouring("csv-input", "json-input")
            .sql(CSV_TOTALS + " UNION ALL " + CSV_TOTALS.replace("csv", "json"));

    assertThat(analysis(query, "Decision")).isEqualTo("Comet with csv-input+json-input");
    assertThat(names(query)).filteredOn("CometSparkToColumnarExec"::equals).hasSize(2);
  }

  @Test
  void aSwitchHoldsForASubquery() {
    Dataset<Row> query =
        runTuned(
            "csv-input",
            "SELECT k, sum(v) FROM in_csv WHERE id > (SELECT min(id) FROM in_csv) GROUP BY k");

    assertThat(names(query)).filteredOn("CometSparkToColumnarExec"::equals).hasSize(2);
  }

  @Test
  void aSwitchReachesTheTasksOfItsQueryAndOfNoOther() {
    String key = "spark.comet.parquet.rowFilterPushdown.enabled";
    SparkSession session = favouring("row-filter");
    session
        .udf()
        .register(
            "setting",
            (UDF1<Long, String>) unused -> TaskContext.get().getLocalProperty(key),
            DataTypes.StringType);

    assertThat(
            session
                .sql("SELECT setting(v), * FROM wide WHERE id = 77")
                .collectAsList()
                .get(0)
                .get(0))
        .isEqualTo("true");
    assertThat(session.sql("SELECT setting(max(v)) FROM wide").first().get(0)).isNull();
    assertThat(session.conf().getAll().contains(key)).isFalse();
  }

  @Test
  void aQueryKeepsItsSwitchesOnAnotherThreadAndInASecondAction() {
    Dataset<Row> query = favouring("hash-join").sql(MERGE_JOIN);
    explain(query);

    assertThat(CompletableFuture.supplyAsync(query::collectAsList).join())
        .hasSize(10_000)
        .containsExactlyElementsOf(query.collectAsList());
    assertThat(names(query)).contains("CometHashJoinExec");
  }

  @Test
  void aKeyThatTheUserSetIsLeftAlone() {
    Dataset<Row> query = set(favouring("csv-input"), CSV_KEY, false).sql(CSV_TOTALS);

    assertThat(names(query)).doesNotContain("CometSparkToColumnarExec");
  }

  @Test
  void observeReportsASwitchAndSetsNone() {
    Dataset<Row> query = set(favouring("csv-input"), Sessions.MODE, "observe").sql(CSV_TOTALS);

    assertThat(names(query)).doesNotContain("CometSparkToColumnarExec");
    assertThat(analysis(query, "Reason")).endsWith("would choose Comet with csv-input");
  }

  @Test
  void tuningIsOptIn() {
    SparkSession session = set(favouring("csv-input"), Sessions.OPTIMIZER, true);
    session.conf().unset(TunedSessions.TUNING);

    assertThat(explain(session.sql(CSV_TOTALS))).contains("Decision").doesNotContain("csv-input");
  }

  @Test
  void theBuiltInProfileFindsALookupWorthARowFilterAndASummaryNot() {
    SparkSession session = set(Sessions.stock(), TunedSessions.TUNING, true);
    // Or the cost of starting a query outweighs all that a table of this size can gain.
    set(session, "spark.comet.cbo.cost.query", 0);

    assertThat(analysis(session.sql("SELECT * FROM wide WHERE id = 77"), "Decision"))
        .isEqualTo("Comet with row-filter");
    assertThat(analysis(session.sql("SELECT sum(v) FROM wide WHERE id > 77"), "Decision"))
        .isEqualTo("Comet");
  }

  private static long total(String metric, Dataset<Row> finished) {
    return Plans.nodes(finished.queryExecution().executedPlan()).stream()
        .filter(node -> node.metrics().contains(metric))
        .mapToLong(node -> node.longMetric(metric).value())
        .sum();
  }

  private static Dataset<Row> runTuned(String name, String text) {
    Dataset<Row> query = favouring(name).sql(text);
    assertThat(analysis(query, "Decision")).as(explain(query)).isEqualTo("Comet with " + name);
    assertThat(analysis(query, "Switch")).startsWith(name + " is estimated to save");
    assertThat(query.collectAsList().stream().map(Row::toString).sorted())
        .isNotEmpty()
        .containsExactlyElementsOf(Answers.of(() -> Sessions.plainSpark().sql(text)));
    return query;
  }
}
