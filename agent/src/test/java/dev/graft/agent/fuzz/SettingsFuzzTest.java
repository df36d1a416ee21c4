package dev.graft.agent.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.GraftConf;
import dev.graft.api.Column;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.api.Reading;
import dev.graft.api.ValueType;
import dev.graft.config.RawSetting;
import dev.graft.config.Setting;
import dev.graft.config.Settings;
import dev.graft.config.SettingsFile;
import dev.graft.config.ValueFormat;
import dev.graft.engine.cost.CostModel;
import dev.graft.engine.cost.Profiles;
import dev.graft.gluten.Correction;
import dev.graft.gluten.DeclarationLoader;
import dev.graft.gluten.GlutenKeys;
import dev.graft.gluten.SourcedDeclaration;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Settings and declarations, which share a kind of file. */
public class SettingsFuzzTest {
  private static final Settings BUILT_IN = Profiles.load("1.2.0", Optional.empty(), warning -> {});
  static final Operator SCAN =
      Operator.builder("Scan", OperatorKind.SCAN, Engine.COMET)
          .rows(1e18)
          .columns(List.of(Column.of(ValueType.TEXT, 20)))
          .build();

  private static final List<String> SEEDS =
      List.of(
          "spark.comet.cbo.enabled 'true' # now\nspark.graft.estimator.deadline=2s\nspark.graft.estimator http://a:hunter2@c/",
          "spark.graft.candidate.a spark.comet.b=1, spark.comet.c=2\nspark.graft.gluten.corrections redaction, dead-keys",
          "spark.graft.gluten.declare.a static, bytes=k, as=b, fallback=c, default=8m",
          "spark.graft.gluten.declare.a. modifiable, prefix, time=ms, backend=velox",
          "spark.comet.cbo.weight.scan 1e300\nspark.comet.cbo.speedup.scan 1e-300\nspark.comet.cbo.uncertainty 0");

  @Test
  void theSeedsGiveTheirValues() throws IOException {
    List<RawSetting> entries =
        SettingsFile.read(
            new ByteArrayInputStream(String.join("\n", SEEDS).getBytes(UTF_8)),
            "file",
            GraftConf::owns,
            Assertions::fail);
    Settings settings = GraftConf.resolve(entries, Assertions::fail);

    Map.of(
            "spark.comet.cbo.enabled",
            true,
            "spark.graft.estimator.deadline",
            Duration.ofSeconds(2),
            "spark.graft.estimator",
            "http://a:hunter2@c/",
            "spark.graft.candidate.a",
            Map.of("spark.comet.b", "1", "spark.comet.c", "2"),
            "spark.comet.cbo.speedup.scan",
            1e-300)
        .forEach(
            (key, value) -> assertThat((Object) settings.get(named(key))).as(key).isEqualTo(value));
    assertThat(settings.get(GlutenKeys.CORRECTIONS)).contains(Correction.DEAD_KEYS);
    assertThat(DeclarationLoader.find(entries, List.of(), "velox", Assertions::fail))
        .map(each -> each.declaration().toString())
        .containsExactly(
            "a static, as=b, bytes=k, fallback=c, with a default",
            "a. modifiable, prefix, backend=velox, time=ms");
  }

  @ParameterizedTest
  @FieldSource("SEEDS")
  void aFileIsRefusedOrGivesUsableValuesAndWarnings(String seed) throws IOException {
    Mutants.check(seed, 1000, SettingsFuzzTest::accepts);
  }

  public static void fuzzerTestOneInput(byte[] input) {
    accepts(input);
  }

  /** Whether the file gives some settings, and no warning. */
  private static boolean accepts(byte[] input) {
    List<String> warnings = new ArrayList<>();
    List<RawSetting> entries;
    try {
      entries =
          SettingsFile.read(
              new ByteArrayInputStream(input), "file", GraftConf::owns, warnings::add);
    } catch (IOException refused) {
      assertThat(refused.getMessage()).doesNotContain("hunter2");
      return false;
    }
    Settings settings = GraftConf.resolve(entries, warnings::add);
    for (RawSetting entry : entries) {
      // No entry is dropped in silence: alone, it either sets a key or is reported.
      Settings alone = GraftConf.resolve(List.of(entry));
      assertThat(alone.isSet(named(entry.key())) || alone.problems().size() == 1)
          .as(entry.key())
          .isTrue();
    }
    assertThat(new CostModel(settings.over(BUILT_IN)).estimate(SCAN).speedup()).isFinite();
    for (SourcedDeclaration declared :
        DeclarationLoader.find(entries, List.of(), "velox", warnings::add)) {
      assertThat(declared.declaration().read(Map.of(), key -> Optional.empty()).stream())
          .allMatch(Reading::isDefault);
    }
    assertThat(warnings).noneMatch(warning -> warning.contains(":hunter2@"));
    return !entries.isEmpty() && warnings.isEmpty();
  }

  /** Looks a value up by its key alone, whatever its type. */
  private static Setting<?> named(String key) {
    return Setting.of(key, ValueFormat.flag(), "");
  }
}
