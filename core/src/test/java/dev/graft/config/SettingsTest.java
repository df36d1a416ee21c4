package dev.graft.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Setting<Double> LIMIT =
      Setting.of("a.limit", ValueFormat.notNegative(), "").withDefault(1.0);
  private static final Setting<String> CODE =
      Setting.of("a.code", ValueFormat.classOrUrl(), "").atStartUp();
  private static final Setting<Double> FAMILY =
      Setting.of("a.cost.<Name>", ValueFormat.positive(), "");

  private final List<String> warnings = new ArrayList<>();

  @Test
  void theFirstEntryWins() {
    assertThat(resolve(RawSetting.inSession("a.limit", " 2 "), inFile("a.limit", "3")).get(LIMIT))
        .isEqualTo(2);
    assertThat(resolve().get(LIMIT)).isEqualTo(1);
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "NaN", "Infinity", "1e999", "1f", "0x10", "1,5", "two"})
  void aWrongValueYieldsToTheNextSource(String value) {
    assertThat(resolve(RawSetting.inSession("a.limit", value), inFile("a.limit", "3")).get(LIMIT))
        .isEqualTo(3);
    String hint = value.contains(",") ? "; write a decimal point, and no comma" : "";
    assertThat(warnings)
        .containsExactly(
            "graft ignores a.limit='"
                + value
                + "' in the session: it must be a number, 0 or more"
                + hint);
  }

  @Test
  void aSessionCannotSetAStartUpKey() {
    assertThat(resolve(RawSetting.inSession("a.code", "Evil"), inFile("a.code", "Good")).get(CODE))
        .isEqualTo("Good");
    assertThat(warnings).singleElement().asString().endsWith("it can be set only at start-up");
  }

  @Test
  void aFamilyTakesAnyName() {
    Settings settings = resolve(inFile("a.cost.Upper", "2"));
    assertThat(settings.find(FAMILY.member("Upper"))).contains(2.0);
    assertThat(settings.find(FAMILY.member("Lower"))).isEmpty();
  }

  @Test
  void anUnknownKeyGetsTheNearestName() {
    resolve(inFile("a.limt", "2"), inFile("a.costs.Upper", "2"));
    assertThat(warnings)
        .containsExactly(
            "graft ignores a.limt in the file: there is no such key. The nearest is a.limit",
            "graft ignores a.costs.Upper in the file: there is no such key."
                + " The nearest is a.cost.Upper");
  }

  @Test
  void caseIsNoEditInAMisspeltKey() {
    assertThat(KeySpelling.intended("A.LIMT", List.of("a.code", "a.limit"))).contains("a.limit");
    assertThat(KeySpelling.intended("a.lxxxt", List.of("a.code", "a.limit"))).isEmpty();
  }

  @Test
  void aWarningHidesWhatAnAddressMayCarry() {
    resolve(
        inFile("a.limit", "https://user:secret@example.invalid/?token=secret"),
        inFile("a.code", "user:secret@host"),
        inFile("a.code", "host/e?token=secret"));
    assertThat(warnings).hasSize(3).noneMatch(warning -> warning.contains("secret"));
  }

  private Settings resolve(RawSetting... entries) {
    return Settings.resolve(List.of(LIMIT, CODE, FAMILY), List.of(entries), warnings::add);
  }

  private static RawSetting inFile(String key, String value) {
    return RawSetting.atStartUp(key, value, "the file");
  }
}
