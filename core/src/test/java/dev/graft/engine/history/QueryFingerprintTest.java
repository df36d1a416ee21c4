package dev.graft.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryFingerprintTest {
  @Test
  void onlyALargeChangeOfSizeMakesAnotherQuery() {
    for (double bytes = 1e8; bytes < 1e10; bytes *= 1.1) {
      QueryFingerprint known = QueryFingerprint.of(-7, bytes);
      assertThat(QueryFingerprint.parse(known.toString())).contains(known);
      for (double factor : new double[] {0.3, 1.01, 3.9}) {
        assertThat(QueryFingerprint.of(-7, bytes * factor).among(List.of(known))).isEqualTo(known);
      }
      for (double factor : new double[] {0.12, 8.1}) {
        assertThat(QueryFingerprint.of(-7, bytes * factor).among(List.of(known)))
            .isNotEqualTo(known);
      }
      assertThat(QueryFingerprint.of(7, bytes).among(List.of(known))).isNotEqualTo(known);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "s3a://key:secret@lake/sales/day=2026-12-25/user=ann, s3a://lake/sales",
    "abfss://silver@lake/sales, abfss://silver@lake/sales",
    "hdfs://nn/logs/2026/12/25, hdfs://nn/logs/#/#/#",
    "/in/2026-12-25T10:00/events, /in/#/events",
    "/in/part-00001-0b7e6a52-8c1d-4f0e-9a55-3e2f1c9d8b7a.parquet, /in/part-#-#.parquet",
    "/in/b7e6a52f8c1d4f0e9a553e2f1c9d8b7a-0.parquet, /in/#-0.parquet",
    "shop.events_20261225, shop.events_#",
    "shop.table2, shop.table2"
  })
  void aTableLosesWhatChangesFromDayToDay(String name, String label) {
    assertThat(HistoryLabels.table(name)).isEqualTo(label);
  }

  @ParameterizedTest
  @CsvSource({"Nightly totals, Nightly totals", "select 1, app", "WITH t AS (x), app", ", app"})
  void aDescriptionThatCouldBeSqlIsNotKept(String description, String label) {
    assertThat(HistoryLabels.job(Optional.ofNullable(description), "app")).isEqualTo(label);
  }
}
