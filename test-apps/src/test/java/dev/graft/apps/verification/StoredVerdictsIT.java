package dev.graft.apps.verification;

import static dev.graft.apps.harness.Plans.analysis;
import static dev.graft.apps.harness.Sessions.set;
import static dev.graft.apps.verification.VerifyingSessions.verifying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.GraftLog;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Verification with a history, for queries whose usual engine is Spark. */
@Tag("learning")
@EnabledIfSystemProperty(named = "thorough", matches = "true")
class StoredVerdictsIT {
  @RegisterExtension final GraftLog log = new GraftLog();

  // With a draw, and a threshold just above it, a trial of Comet is due after two runs.
  private final SparkSession spark =
      set(set(verifying(), "spark.comet.cbo.uncertainty", 1e9), Sessions.THRESHOLD, 1.01);

  @Test
  void aTrialOfCometRunsOnceItIsVerified() throws IOException {
    String query = "SELECT count(checked_on(id)) FROM sales WHERE item = 7";
    HistoryFiles history = runUntilATrialIsDue(query);

    Dataset<Row> trial = run(query);

    assertThat(Plans.usesComet(trial)).isTrue();
    assertThat(analysis(trial, "Verification")).isEqualTo("verified");
    assertThat(analysis(spark.sql(query), "Decision")).isEqualTo("Spark");
    assertThat(history.runs("basis", "candidate")).endsWith("trial comet");
  }

  @Test
  void aTrialThatDiffersNeverRunsEvenWithVerificationOff() throws IOException {
    String query = "SELECT max(checked_on(id)) FROM sales WHERE item = 7";
    HistoryFiles history = runUntilATrialIsDue(query);

    assertThat(Plans.usesComet(run(query))).isFalse();
    set(set(spark, "spark.graft.verify.enabled", false), Sessions.THRESHOLD, 0);
    assertThat(Plans.usesComet(run(query))).isFalse();

    assertThat(analysis(spark.sql(query), "Veto")).contains("differ from Spark's");
    assertThat(history.runs("candidate")).containsExactly("spark", "spark", "spark", "spark");
    assertThat(log.at("WARN")).singleElement().asString().contains("differ from Spark's");
  }

  private HistoryFiles runUntilATrialIsDue(String query) throws IOException {
    // A query's first run on each engine is not compared with later ones.
    set(spark, Sessions.MODE, "comet").sql(query).collect();
    set(spark, Sessions.MODE, "spark").sql(query).collect();
    spark.conf().unset(Sessions.MODE);
    HistoryFiles history =
        new HistoryFiles(
            Path.of(System.getProperty("spark.graft.history.dir")),
            analysis(spark.sql(query), "Fingerprint"));
    history.forget();
    run(query);
    run(query);
    assertThat(Plans.explain(spark, query)).contains("Decision: Comet", "Basis: trial");
    return history;
  }

  private Dataset<Row> run(String query) {
    Dataset<Row> rows = spark.sql(query);
    rows.collect();
    return rows;
  }
}
