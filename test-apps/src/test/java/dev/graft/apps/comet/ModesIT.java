package dev.graft.apps.comet;

import static dev.graft.apps.harness.Plans.explain;
import static dev.graft.apps.harness.Plans.usesComet;
import static dev.graft.apps.harness.Sessions.LOG_DECISIONS;
import static dev.graft.apps.harness.Sessions.MODE;
import static dev.graft.apps.harness.Sessions.THRESHOLD;
import static dev.graft.apps.harness.Sessions.UNREACHABLE;
import static dev.graft.apps.harness.Sessions.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.GraftLog;
import dev.graft.apps.harness.Sessions;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When the optimizer acts, and how a session's settings steer it. */
class ModesIT {
  private static final String TOTALS = "SELECT item, sum(amount) FROM sales GROUP BY item";

  @RegisterExtension final GraftLog log = new GraftLog();

  @Test
  void attachedAloneItChangesNothing() {
    Dataset<Row> query = run(set(Sessions.stock(), THRESHOLD, UNREACHABLE));
    assertThat(usesComet(query)).isTrue();
    assertThat(explain(query)).doesNotContain("Graft");
    assertThat(log.at("WARN")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "observe, 1e100, true, observe mode changes nothing; the estimate would choose Spark",
    "comet, 1e100, true, pinned by spark.graft.comet.mode; the estimate would choose Spark",
    "spark, 0, false, pinned by spark.graft.comet.mode; the estimate would choose Comet"
  })
  void aModeOverrulesTheEstimate(String mode, String threshold, boolean comet, String reason) {
    Dataset<Row> query = run(set(set(Sessions.choosing(), MODE, mode), THRESHOLD, threshold));
    assertThat(usesComet(query)).isEqualTo(comet);
    assertThat(explain(query)).contains("Reason: " + reason);
  }

  @Test
  void aPinWithoutTheOptimizerWarns() {
    assertThat(usesComet(run(set(Sessions.stock(), MODE, "spark")))).isTrue();
    assertThat(log.at("WARN"))
        .containsExactly(
            "graft ignores spark.graft.comet.mode while spark.comet.cbo.enabled is false");
  }

  @Test
  void aSessionsPricesBeatTheBuiltInOnes() {
    SparkSession session = Sessions.choosing();
    set(session, "spark.comet.cbo.weight.aggregate", "1e9");
    assertThat(usesComet(run(set(session, "spark.comet.cbo.speedup.aggregate", 2)))).isTrue();
    // Nothing says how large the partitioned table is, until the session does.
    assertThat(usesComet(run(set(session, "spark.comet.cbo.speedup.aggregate", 0.5)))).isTrue();
    assertThat(usesComet(run(set(session, "spark.comet.cbo.defaultRowCount", 1e4)))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "estimator, com.acme.Missing",
    "profile, missing.conf",
    "history.dir, set-history",
    "candidate.mine, spark.comet.batchSize=1",
    "gluten.declare.spark.acme.key, static"
  })
  void aSessionCannotNameAClassAnAddressOrAPath(String key, String value) {
    SparkSession session = Sessions.choosing();
    session.sql("SET spark.graft." + key + "=" + value);

    assertThat(explain(run(session))).contains("Estimator: built in").doesNotContain("Fingerprint");
    assertThat(log.at("WARN"))
        .containsExactly(
            "graft ignores spark.graft." + key + " in the session: it can be set only at start-up");
  }

  @Test
  void aStreamPassesThroughWithTheQueriesOfItsBatches(@TempDir Path directory) throws Exception {
    String input = directory.resolve("input").toString();
    Sessions.stock().table("sales").write().parquet(input);
    SparkSession session = set(Sessions.keeping(), LOG_DECISIONS, true);
    set(session, "spark.graft.verify.enabled", true);
    List<Row> counts = new CopyOnWriteArrayList<>();

    session
        .readStream()
        .schema(session.table("sales").schema())
        .parquet(input)
        .groupBy("day")
        .count()
        .writeStream()
        .foreachBatch(
            (VoidFunction2<Dataset<Row>, Long>)
                (batch, id) -> counts.addAll(batch.where("day >= 0").collectAsList()))
        .outputMode("complete")
        .option("checkpointLocation", directory.resolve("checkpoint").toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();

    assertThat(log.at("INFO")).noneMatch(line -> line.matches("(?s)graft (query|has checked) .*"));
    assertThat(log.at("WARN")).isEmpty();
    assertThat(counts).hasSize(10).allMatch(row -> row.getLong(1) == 1000);
  }

  private static Dataset<Row> run(SparkSession session) {
    Dataset<Row> query = session.sql(TOTALS);
    assertThat(query.collectAsList()).hasSize(97);
    return query;
  }
}
