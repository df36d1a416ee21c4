package dev.graft.gluten;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VeloxTimeZonesTest {
  @ParameterizedTest
  @CsvSource({
    "IST, Asia/Kolkata",
    "PST, America/Los_Angeles",
    "GMT+05:30, +05:30",
    "UTC-3:30, -03:30",
    "+8:0, +08:00",
    "GMT+8, +08:00",
    "Etc/GMT+8, -08:00",
    "GMT, UTC",
    "Z, UTC",
    "UTC, UTC",
    "Europe/Berlin, Europe/Berlin"
  })
  void aZoneGetsTheNameThatVeloxKnows(String spark, String velox) {
    assertThat(VeloxTimeZones.name(spark)).isEqualTo(velox);
  }
}
