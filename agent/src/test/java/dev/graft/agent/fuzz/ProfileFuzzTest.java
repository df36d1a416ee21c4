package dev.graft.agent.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.config.Settings;
import dev.graft.engine.cost.CostModel;
import dev.graft.engine.cost.Profiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

public class ProfileFuzzTest {
  @Test
  void aProfileGivesUsableCoefficientsAndWarnings() throws IOException {
    String good =
        """
        spark.graft.profile.format 1
        spark.graft.profile.comet 1.2.0
        spark.comet.cbo.weight.scan 1e300
        spark.comet.cbo.speedup.scan 1e-300
        """;
    for (byte[] input : Mutants.of(good).limit(200).toList()) {
      fuzzerTestOneInput(input);
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Path file = Files.write(Files.createTempFile("profile", ".conf"), input);
    try {
      Settings coefficients =
          Profiles.load(
              "1.2.0",
              Optional.of(file.toString()),
              warning -> assertThat(warning).startsWith("graft"));
      assertThat(new CostModel(coefficients).estimate(SettingsFuzzTest.SCAN).speedup()).isFinite();
    } finally {
      Files.delete(file);
    }
  }
}
