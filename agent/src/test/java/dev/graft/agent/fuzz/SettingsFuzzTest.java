package dev.graft.agent.fuzz;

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
import dev.graft.gluten.DeclarationLoader;
import dev.graft.gluten.SourcedDeclaration;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings and declarations, which share a kind of file. */
public class SettingsFuzzTest {
  private static final Settings BUILT_IN = Profiles.load("1.2.0", Optional.empty(), warning -> {});
  static final Operator SCAN =
      Operator.builder("Scan", OperatorKind.SCAN, Engine.COMET)
          .rows(1e18)
          .columns(List.of(Column.of(ValueType.TEXT, 20)))
          .build();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.comet.cbo.enabled 'true' # now\nspark.graft.estimator.deadline=2s\nspark.graft.estimator http://a:hunter2@c/",
        "spark.graft.candidate.a spark.comet.b=1, spark.comet.c=2\nspark.graft.gluten.corrections redaction, dead-keys",
        "spark.graft.gluten.declare.a static, bytes=k, as=b, fallback=c, default=8m",
        "spark.graft.gluten.declare.a. modifiable, prefix, time=ms, backend=velox",
        "spark.comet.cbo.weight.scan 1e300\nspark.comet.cbo.speedup.scan 1e-300\nspark.comet.cbo.uncertainty 0"
      })
  void aFileIsRefusedOrGivesUsableValuesAndWarnings(String good) {
    Mutants.of(good).forEach(SettingsFuzzTest::fuzzerTestOneInput);
  }

  public static void fuzzerTestOneInput(byte[] input) {
    List<String> warnings = new ArrayList<>();
    List<RawSetting> entries;
    try {
      entries =
          SettingsFile.read(
              new ByteArrayInputStream(input), "file", GraftConf::owns, warnings::add);
    } catch (IOException refused) {
      assertThat(refused.getMessage()).doesNotContain("hunter2");
      return;
    }
    Settings settings = GraftConf.resolve(entries, warnings::add);
    for (RawSetting entry : entries) {
      // No entry is dropped in silence: alone, it either sets a key or is reported.
      Settings alone = GraftConf.resolve(List.of(entry));
      assertThat(
              alone.isSet(Setting.of(entry.key(), ValueFormat.flag(), ""))
                  || alone.problems().size() == 1)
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
  }
}
