package dev.graft.apps.learning;

import static dev.graft.apps.harness.Plans.analysis;
import static dev.graft.apps.harness.Plans.explain;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.PATH;

import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("learning")
class FingerprintIT {
  private static final Path HISTORY = Path.of(System.getProperty("spark.graft.history.dir", ""));
  private static final AtomicInteger CALLS = new AtomicInteger();

  private final SparkSession spark = Sessions.stock();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT sum(amount + %s) FROM sales WHERE item > 3                       | 1 | 25
          SELECT x FROM (SELECT abs(item) x FROM sales) WHERE x IN (%s)           | 1 | 1,2
          SELECT max(id) FROM sales WHERE day = %s                                | 1 | 7
          SELECT id FROM sales WHERE item IN (%s)                                 | 1 | 1,2,3,4,5,6,7,8,9,10,11,12
          SELECT date_add(date'%s', day) FROM days                                | 2026-01-01 | 2027-02-03
          SELECT id FROM sales WHERE id > (SELECT max(day) + %s FROM days)        | 1 | 2
          SELECT id FROM sales JOIN days USING (day) WHERE kind = '%s' LIMIT 5    | rest | work
          SELECT id FROM sales WHERE %s                                           | id > 1 AND item < 2 | item < 3 AND id > 4
          """)
  void literalsPartitionsAndIdsLeaveItAlone(String query, String one, String other) {
    assertThat(fingerprint(query.formatted(one))).isEqualTo(fingerprint(query.formatted(other)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT max(%s) FROM sales                                     | item | amount
          SELECT %s(id) FROM sales                                      | max | sum
          SELECT count(*) FROM %s                                       | sales | days
          SELECT id, kind FROM sales %s JOIN days USING (day)           | LEFT | FULL
          SELECT /*+ %s(days) */ id FROM sales JOIN days USING (day)    | MERGE | BROADCAST
          SELECT id FROM sales WHERE id > (SELECT %s(day) FROM days)    | min | max
          SELECT count(%s item) FROM sales                              | ALL | DISTINCT
          SELECT id FROM sales ORDER BY item LIMIT %s                   | 1 | 50000
          SELECT /*+ REPARTITION(%s) */ id FROM sales                   | 2 | 2000
          SELECT /*+ REPARTITION(%s, id) */ id FROM sales               | 2 | 2000
          SELECT cast(kind AS %s) FROM days                             | double | int
          SELECT cast(sqrt(id) AS %s) FROM sales                        | float | decimal(10,2)
          SELECT %s(id) FROM sales                                      | sum | try_sum
          SELECT %s FROM sales                                          | id + item | try_add(id, item)
          SELECT %s(sequence(0, day)) FROM days                         | explode | explode_outer
          SELECT count(*) FROM days WHERE %s IS NOT NULL                | kind | try_cast(kind AS date)
          SELECT max(id) FROM range(%s)                                 | 10000000 | 1000000000
          """)
  void shapesTablesAndSizesChangeIt(String query, String one, String other) {
    assertThat(fingerprint(query.formatted(one))).isNotEqualTo(fingerprint(query.formatted(other)));
  }

  @Test
  void soDoesTheTableThatIsWritten() {
    assertThat(Stream.of("copy_a", "copy_b").map(this::fingerprintOfInsert))
        .doesNotHaveDuplicates();
  }

  @Test
  void aDirectoryOfAnotherDayIsTheSameTable(@TempDir Path directory) {
    for (String sources : new String[] {"parquet", ""}) {
      spark.conf().set("spark.sql.sources.useV1SourceList", sources);
      assertThat(fingerprintOf(directory.resolve("clicks/2026-12-24")))
          .isEqualTo(fingerprintOf(directory.resolve("clicks/2026-12-25")))
          .isNotEqualTo(fingerprintOf(directory.resolve("views/2026-12-25")));
    }
  }

  @Test
  void filesThatAreReadTogetherCountByTheirDirectory(@TempDir Path directory) throws IOException {
    assertThat(fingerprintOfFiles(directory.resolve("clicks/2026-12-24"), "kqzrw", "xmtvy"))
        .isEqualTo(fingerprintOfFiles(directory.resolve("clicks/2026-12-25"), "hjwpn", "lsuzo"))
        .isNotEqualTo(fingerprintOfFiles(directory.resolve("views/2026-12-25"), "hjwpn", "lsuzo"));
  }

  @Test
  void aUnionOfAnyNumberOfDaysIsOneQuery() {
    Stream<String> unions =
        Stream.of(1, 2, 7)
            .map(
                days ->
                    IntStream.range(0, days)
                        .mapToObj(day -> "SELECT item FROM sales WHERE day = " + day)
                        .collect(joining(" UNION ALL ", "SELECT max(item) FROM (", ")")));
    assertThat(unions.map(this::fingerprint).distinct()).hasSize(1);
  }

  @Test
  void aNameStandsInForThePaths(@TempDir Path directory) {
    spark.conf().set("spark.graft.query.name", "clicks");
    String named = fingerprintOf(directory.resolve("red"));
    assertThat(fingerprintOf(directory.resolve("green"))).isEqualTo(named);
    spark.conf().set("spark.graft.query.name", "views");
    assertThat(fingerprintOf(directory.resolve("red"))).isNotEqualTo(named);
  }

  /** Graft 0.1.0 gives both queries the fingerprint that the first still has. */
  @Test
  void anExclusionUnderAReleasedFingerprintStillHolds() throws IOException {
    String plain = "SELECT count(amount), min(day) FROM sales";
    String distinct = "SELECT count(DISTINCT amount), min(day) FROM sales";
    spark.sql(plain).collect();
    assertThat(Plans.explain(spark.sql(distinct)))
        .contains("Evidence: 0 runs")
        .doesNotContain("failed");

    new HistoryFiles(HISTORY, fingerprint(plain)).plantReleasedLostTrial("spark");
    assertThat(analysis(spark.sql(distinct), "Veto"))
        .startsWith("Spark is vetoed, because an earlier run failed");
  }

  /** Spark's optimizer calls the function, because the rows are local. */
  @Test
  void takingItCallsNoFunctionOfTheUsers(@TempDir Path directory) {
    UDF1<Long, Integer> counted = id -> CALLS.incrementAndGet();
    spark
        .udf()
        .register("counted", functions.udf(counted, DataTypes.IntegerType).asNondeterministic());
    Sessions.set(spark, Sessions.MODE, "observe")
        .sql("SELECT counted(id) AS call FROM VALUES (1L), (2L), (3L) AS t(id)")
        .write()
        .parquet(directory.resolve("calls").toString());
    assertThat(CALLS).hasValue(3);
  }

  @ParameterizedTest
  @CsvSource({"flat, ''", "by_day, PARTITIONED BY (day)"})
  void aWriteListsTheFingerprintOfItsRows(String table, String layout) throws IOException {
    spark.sql("CREATE TABLE " + table + " (total long, day int) USING parquet " + layout);
    String rows = "SELECT sum(amount), day FROM sales WHERE item > 3 GROUP BY day";
    spark.sql(rows).write().insertInto(table);
    String write = analysis(explain(spark, "INSERT INTO " + table + " " + rows), "Fingerprint");
    assertThat(new HistoryFiles(HISTORY, write).files())
        .singleElement(PATH)
        .content()
        .contains(fingerprint(rows));
  }

  private String fingerprintOfFiles(Path directory, String... names) throws IOException {
    for (String name : names) {
      Files.writeString(Files.createDirectories(directory).resolve(name), "1");
    }
    return analysis(spark.read().schema("id int").csv(directory + "/*"), "Fingerprint");
  }

  private String fingerprintOfInsert(String table) {
    spark.sql("CREATE TABLE " + table + " (day int) USING parquet");
    return analysis(
        explain(spark, "INSERT INTO " + table + " SELECT day FROM days"), "Fingerprint");
  }

  private String fingerprintOf(Path table) {
    spark.range(10).write().mode("ignore").parquet(table.toString());
    return analysis(spark.read().parquet(table.toString()), "Fingerprint");
  }

  private String fingerprint(String query) {
    return analysis(spark.sql(query), "Fingerprint");
  }
}
