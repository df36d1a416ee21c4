package dev.graft.apps.verification;

import static dev.graft.apps.harness.Plans.analysis;
import static dev.graft.apps.harness.Sessions.set;
import static dev.graft.apps.verification.VerifyingSessions.verifying;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which queries with one fingerprint share a verdict. */
class VariantsIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      false | count_if(date_add(DATE'2020-01-01', day) = DATE'%s') FROM sales     | 2020-01-02     | 0001-01-01
      false | max(string(timestamp_seconds(id + %s))) FROM sales                  | 1700000000     | 7274000000
      false | min(id) FROM sales WHERE %s IS NOT NULL                             | item           | amount
      false | max(%s(array(id, id), int(id %% 2) + 1)) FROM sales                 | try_element_at | element_at
      false | id, rank() OVER (ORDER BY item %s) FROM sales                       | ASC            | DESC
      false | max(amount) FROM sales WHERE item IN (%s)                           | 1, 2           | 1, 3
      true  | min(date_add(DATE'%s', day)) FROM sales                             | 2026-12-31     | 2027-01-01
      true  | count(*) FROM sales WHERE string(id) < '%s'                         | 2026-12-31     | 2027-01-01
      true  | min(item) FROM sales WHERE id < %s                                  | 20261231       | 20270101
      true  | sum(item) FROM sales WHERE day = %s                                 | 1              | 2
      true  | max(timestamp_seconds(id) < current_timestamp()) FROM sales -- %s   | 1              | 2
      true  | max(id), uuid() FROM sales -- %s                                    | 1              | 2
      """)
  void onlyWhatChangesEachNightIsNotCheckedAgain(
      boolean isShared, String text, String first, String second) {
    SparkSession spark =
        set(set(verifying(), "spark.graft.verify.share", 0), "spark.sql.ansi.enabled", true);
    // Comet 0.12 changes a setting as it first runs.
    spark.sql("SELECT max(id) FROM sales").collect();
    spark.sql("SELECT " + text.formatted(first)).collect();

    assertThat(analysis(spark.sql("SELECT " + text.formatted(first)), "Verification"))
        .doesNotContain("due");
    assertThat(
            analysis(spark.sql("SELECT " + text.formatted(second)), "Verification")
                .startsWith("due"))
        .isEqualTo(!isShared);
  }
}
