package dev.graft.apps.comet;

import static dev.graft.apps.harness.Plans.analysis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.data.SlowCases;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Those of the slow cases whose tables are quick to write. */
@EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
class SlowCasesIT {
  @ParameterizedTest
  @ValueSource(strings = {"literal-map-lookup", "long-sequence"})
  void theDefaultModelSendsItToSpark(String name, @TempDir Path directory) throws IOException {
    String query = SlowCases.setUp(Sessions.plainSpark(), name, directory.resolve(name));
    assertThat(analysis(Sessions.choosing().sql(query), "Decision")).isEqualTo("Spark");
  }
}
