package dev.graft.engine.cardinality;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowCountsTest {
  @ParameterizedTest
  @CsvSource({
    "INNER, 600",
    "LEFT_OUTER, 6000",
    "RIGHT_OUTER, 600",
    "FULL_OUTER, 6000",
    "LEFT_SEMI, 600",
    "LEFT_ANTI, 5400",
    "LEFT_ONCE, 6000"
  })
  void aTenthOfADimensionMatchesATenthOfTheFacts(JoinType type, double rows) {
    assertThat(RowCounts.join(type, 6000, 10, List.of(key(6000)), List.of(key(100)), 1))
        .isEqualTo(rows);
  }

  @Test
  void aJoinWithoutKeysPairsAllRowsButNeverOverflows() {
    assertThat(RowCounts.join(JoinType.INNER, 30, 20, List.of(), List.of(), 0.5)).isEqualTo(300);
    assertThat(RowCounts.join(JoinType.INNER, 1e300, 1e300, List.of(), List.of(), 1))
        .isEqualTo(1e18);
  }

  @Test
  void groupsFollowStatisticsAndNeverExceedRows() {
    ColumnStatistics counted = ColumnStatistics.of(8, true, 1e6, OptionalDouble.of(25));
    assertThat(RowCounts.groups(1e6, List.of(counted))).isEqualTo(25);
    assertThat(RowCounts.groups(7, List.of(key(1e6), counted))).isEqualTo(7);
    assertThat(RowCounts.groups(1e6, List.of())).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"NaN, 0", "-1, 0", "Infinity, 1e18", "5, 5"})
  void anyNumberBecomesARowCount(double number, double rows) {
    assertThat(RowCounts.bounded(number)).isEqualTo(rows);
  }

  @Test
  void aColumnarFileHoldsThreeTimesTheRowsOfAText() {
    assertThat(RowCounts.inFiles(1000, 20, false)).isEqualTo(50);
    assertThat(RowCounts.inFiles(1000, 20, true)).isEqualTo(150);
  }

  @Test
  void withoutStatisticsIntegersAreTakenForKeysAndOtherValuesForLabels() {
    assertThat(RowCounts.groups(1e6, List.of(key(1e6)))).isEqualTo(1e5);
    assertThat(
            RowCounts.groups(
                1e6, List.of(ColumnStatistics.of(8, false, 1e6, OptionalDouble.empty()))))
        .isEqualTo(1e3);
  }

  @Test
  void tasksFollowSparksSplitting() {
    long megabyte = 1 << 20;
    assertThat(TaskCounts.readingFiles(1, 1000, 4 * megabyte, 128 * megabyte, 8)).isEqualTo(1);
    assertThat(TaskCounts.readingFiles(512, 512, 4 * megabyte, 128 * megabyte, 2)).isEqualTo(17);
    assertThat(TaskCounts.readingMerged(200, 10, 1, 64, 2)).isEqualTo(2);
    assertThat(TaskCounts.readingMerged(200, 1e9, 1, 64, 2)).isEqualTo(200);
  }

  private static ColumnStatistics key(double sourceRows) {
    return ColumnStatistics.of(8, true, sourceRows, OptionalDouble.empty());
  }
}
