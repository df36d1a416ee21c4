package dev.graft.engine.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.config.Setting;
import dev.graft.config.Settings;
import dev.graft.config.ValueFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class ProfilesTest {
  private final List<String> warnings = new ArrayList<>();

  @TempDir Path directory;

  @ParameterizedTest
  @FieldSource("dev.graft.engine.cost.Profiles#BUILT_IN")
  void aBuiltInProfileIsForItsCometAndHoldsEveryCoefficient(String version) {
    Settings coefficients = Profiles.load(version, Optional.empty(), warnings::add);
    assertThat(coefficients.get(ProfileKeys.COMET)).isEqualTo(version);
    assertThat(List.of(CostKeys.TRANSITION, CostKeys.QUERY, CostKeys.UNCERTAINTY))
        .allMatch(coefficients::isSet);
    assertThat(Work.values())
        .allMatch(work -> coefficients.isSet(work.weight) && coefficients.isSet(work.speedup));
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "0.5.0, 0.9.0",
    "0.11.0, 0.12.0",
    "0.17.0, 1.1.0",
    "1.2.1-acme, 1.2.0",
    "2.0.0, 1.2.0",
    "unknown, 1.2.0"
  })
  void anUnknownVersionTakesTheNearestAndSaysSo(String version, String nearest) {
    assertThat(Profiles.load(version, Optional.empty(), warnings::add).get(ProfileKeys.COMET))
        .isEqualTo(nearest);
    assertThat(warnings).singleElement().asString().contains(version, "takes those of " + nearest);
  }

  @Test
  void aWrittenProfileBeatsTheBuiltInOneWhichFillsItsGaps() throws IOException {
    Path file = directory.resolve("own.conf");
    new ProfileWriter("4.1.4", "1.1.0", 0.1, Map.of(CostKeys.TRANSITION.key(), 1234567.0))
        .save(file);
    Settings coefficients = load(file);
    assertThat(coefficients.get(CostKeys.TRANSITION)).isEqualTo(1_230_000);
    assertThat(coefficients.isSet(CostKeys.QUERY)).isTrue();
    assertThat(warnings).singleElement().asString().contains("is for Comet 1.1.0, not 1.2.0");
    assertThat(directory.toFile().list()).containsExactly("own.conf");
  }

  @ParameterizedTest
  @CsvSource({
    "spark.graft.profile.format 2, 'is 2, not 1'",
    "other 1, is missing",
    ", no such file"
  })
  void anUnreadableProfileLeavesTheBuiltInCoefficients(String line, String cause)
      throws IOException {
    Path file = directory.resolve("own.conf");
    if (line != null) {
      Files.write(file, List.of(line, CostKeys.TRANSITION.key() + " 999999"));
    }
    assertThat(load(file).get(CostKeys.TRANSITION)).isLessThan(999999);
    assertThat(warnings).singleElement().asString().contains(file.toString(), cause);
  }

  @Test
  void aProfileOfTheFirstReleaseOpensWhole() throws IOException {
    Path file = Path.of("src/test/resources/released-0.1.0/profile.conf");
    Settings coefficients = load(file);
    assertThat(warnings).isEmpty();
    assertThat(Files.readAllLines(file))
        .filteredOn(line -> line.startsWith("spark.comet.cbo."))
        .hasSizeGreaterThan(60)
        .map(line -> line.split("\\s+", 2))
        .allSatisfy(
            pair ->
                assertThat(coefficients.find(Setting.of(pair[0], ValueFormat.notNegative(), "")))
                    .contains(Double.valueOf(pair[1])));
  }

  private Settings load(Path file) {
    return Profiles.load("1.2.0", Optional.of(file.toString()), warnings::add);
  }
}
