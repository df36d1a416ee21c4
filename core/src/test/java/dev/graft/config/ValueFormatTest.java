package dev.graft.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueFormatTest {
  @ParameterizedTest
  @CsvSource({
    "250ms, PT0.25S",
    "2s, PT2S",
    "1m, PT1M",
    "1min, PT1M",
    "1h, PT1H",
    "2S, PT2S",
    "500MS, PT0.5S",
    "1.5s, PT1.5S",
    "0s,",
    "2,",
    "1 week,"
  })
  void aTimeHasAUnitAndIsAboveZero(String text, Duration time) {
    assertThat(ValueFormat.duration().parse(text)).isEqualTo(Optional.ofNullable(time));
  }

  @Test
  void aPositiveNumberIsNotZero() {
    assertThat(ValueFormat.positive().parse("0")).isEmpty();
    assertThat(ValueFormat.positive().parse("0.1")).contains(0.1);
  }

  @ParameterizedTest
  @CsvSource({
    "com.acme.Costs, true",
    "https://host:1/a?b, true",
    "http:///a, false",
    "http://a b, false",
    "ftp://host, false"
  })
  void anEstimatorIsAClassOrAWebAddress(String text, boolean allowed) {
    assertThat(ValueFormat.classOrUrl().parse(text).isPresent()).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "\"/a b\", /a b",
        "'/a', /a",
        "/a/~b, /a/~b",
        "~/gh,",
        "$HOME/gh,",
        "\"~/gh\",",
        "\"/a,"
      })
  void aPathMayBeQuotedButNotLeftForAShellToExpand(String text, String path) {
    assertThat(ValueFormat.path("a path").parse(text)).isEqualTo(Optional.ofNullable(path));
  }
}
