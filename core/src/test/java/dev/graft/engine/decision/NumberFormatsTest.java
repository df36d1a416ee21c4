package dev.graft.engine.decision;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumberFormatsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0          | 0                          | 0.0 ms
          999.1      | 1,000                      | 0.0 ms
          250000     | 250,000                    | 0.3 ms
          1234550000 | 1,234,550,000              | 1,234.6 ms
          1e19       | 10,000,000,000,000,000,000 | 10,000,000,000,000.0 ms
          """)
  void rowsAreRoundedUpAndTimesToTheNearest(double number, String rows, String time) {
    assertThat(NumberFormats.rows(number)).isEqualTo(rows);
    assertThat(NumberFormats.time(number)).isEqualTo(time);
  }
}
