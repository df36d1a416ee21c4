package dev.graft.agent.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.config.Settings;
import dev.graft.engine.cost.CostModel;
import dev.graft.engine.cost.Profiles;
import dev.graft.engine.cost.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

public class ProfileFuzzTest {
  private static final String SEED =
      """
      spark.graft.profile.format 1
      spark.graft.profile.comet 1.2.0
      spark.comet.cbo.weight.scan 1e300
      spark.comet.cbo.speedup.scan 1e-300
      """;

  @Test
  void theSeedGivesItsCoefficients() throws IOException {
    Settings coefficients = load(SEED.getBytes(UTF_8));
    assertThat(coefficients.get(Work.SCAN.weight)).isEqualTo(1e300);
    assertThat(coefficients.get(Work.SCAN.speedup)).isEqualTo(1e-300);
  }

  @Test
  void aProfileGivesUsableCoefficientsAndWarnings() throws IOException {
    Mutants.check(SEED, 200, input -> load(input).get(Work.SCAN.weight) == 1e300);
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    load(input);
  }

  private static Settings load(byte[] input) throws IOException {
    Path file = Files.write(Files.createTempFile("profile", ".conf"), input);
    try {
      Settings coefficients =
          Profiles.load(
              "1.2.0",
              Optional.of(file.toString()),
              warning -> assertThat(warning).startsWith("graft"));
      assertThat(new CostModel(coefficients).estimate(SettingsFuzzTest.SCAN).speedup()).isFinite();
      return coefficients;
    } finally {
      Files.delete(file);
    }
  }
}
