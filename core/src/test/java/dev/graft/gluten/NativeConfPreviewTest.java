package dev.graft.gluten;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class NativeConfPreviewTest {
  private static final String BLOCK = "spark.gluten.memory.reservationBlockSize";

  private final FakeGluten gluten = new FakeGluten(GlutenVersion.V1_6, "velox", Set.of());

  @Test
  void aKeyArrivesIfItsValueDoesUnderAnyName() {
    gluten.declare("spark.gluten.old", "static, as=spark.gluten.new");
    gluten.declare("spark.acme.a", "static, fallback=spark.gluten.used");
    gluten.declare("spark.acme.b", "static, fallback=spark.gluten.shadowed");
    Map<String, String> conf =
        Map.of(
            "spark.gluten.old",
            "1",
            "spark.gluten.used",
            "1",
            "spark.gluten.shadowed",
            "1",
            "spark.acme.b",
            "2",
            "spark.gluten.sql.debug",
            "true",
            "spark.velox.typo",
            "1",
            "spark.app.name",
            "job");
    assertThat(preview(Set.of(), conf).neverArriving())
        .containsExactly("spark.gluten.shadowed", "spark.velox.typo");
  }

  @Test
  void aCorrectionIsAChangeUntilItIsOnAndThenAnOrigin() {
    Map<String, String> conf = Map.of(BLOCK, "1k");
    CorrectionEffect change =
        CorrectionEffect.of(
            Correction.RESERVATION_BLOCK_SIZE,
            BLOCK,
            Channel.BACKEND,
            Optional.empty(),
            Optional.of("1024"));
    assertThat(preview(Set.of(), conf).changes()).contains(change);

    NativeConfPreview corrected = preview(Set.of(Correction.RESERVATION_BLOCK_SIZE), conf);
    assertThat(corrected.changes()).doesNotContain(change);
    assertThat(corrected.arrivals())
        .filteredOn(each -> each.key().equals(BLOCK))
        .singleElement()
        .extracting(DeliveredSetting::source)
        .isEqualTo("the correction reservation-block-size");
  }

  @Test
  void anOriginHoldsNoDefault() {
    gluten.declare("spark.acme.word", "static, default=hunter2");
    assertThat(preview(Set.of(), Map.of()).arrivals())
        .contains(
            DeliveredSetting.of(
                "spark.acme.word",
                Channel.BACKEND,
                "hunter2",
                Optional.of("spark.acme.word static, with a default"),
                "place 1"));
  }

  @Test
  void aSecretStaysHiddenUnderAnotherNameAndHidesNothingElse() {
    gluten.declare("spark.acme.password", "static, as=spark.acme.a, default=hunter2");
    gluten.declare("spark.acme.b", "static, upper-case, fallback=spark.other.password");
    gluten.declare("spark.passwords.", "static, prefix, as=spark.acme.");
    Map<String, String> conf =
        Map.of("spark.other.password", "x", "spark.passwords.c", "y", "spark.plain", "x");
    gluten.declare("spark.plain", "static");
    assertThat(preview(Set.of(), conf).arrivals())
        .filteredOn(each -> each.key().matches("spark\\.(acme\\..|plain)"))
        .extracting(DeliveredSetting::value)
        .containsExactly("*********(redacted)", "*********(redacted)", "*********(redacted)", "x");
  }

  @Test
  void aSecretStaysHiddenWhereOnlyItsWholeKeyIsMarked() {
    gluten.declare("spark.pass", "static, prefix, as=spark.acme.");
    assertThat(preview(Set.of(), Map.of("spark.password", "x")).arrivals())
        .filteredOn(each -> each.key().equals("spark.acme.word"))
        .extracting(DeliveredSetting::value)
        .containsExactly("*********(redacted)");
  }

  @Test
  void aForksOwnKeyIsNamedAsItsOwn() {
    gluten.patch = (conf, result) -> result.put("spark.fork", "1");
    NativeConfPreview preview = preview(Set.of(), Map.of());
    assertThat(preview.mode()).isEqualTo("overlay");
    assertThat(preview.arrivals())
        .contains(
            DeliveredSetting.of(
                "spark.fork", Channel.SESSION, "1", Optional.empty(), "this Gluten's own list"));
  }

  private NativeConfPreview preview(Set<Correction> wanted, Map<String, String> conf) {
    return new NativeConfPreview(
        "1.6.0",
        "velox",
        wanted,
        gluten,
        channel -> gluten.call(channel, conf),
        List.of(Pattern.compile("password")));
  }
}
