package dev.graft.gluten;

import static dev.graft.gluten.Channel.BACKEND;
import static dev.graft.gluten.Channel.SESSION;
import static dev.graft.gluten.FakeGluten.ORC_TRIGGER;
import static dev.graft.gluten.FakeGluten.VELOX;
import static dev.graft.gluten.GlutenVersion.V1_7;
import static dev.graft.gluten.GlutenVersion.V1_7_SNAPSHOT;
import static dev.graft.gluten.GlutenVersion.V1_8_SNAPSHOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lists of the versions that have no recordings. */
class BuiltInDeclarationsTest {
  @Test
  void theReleaseOf17HasOtherDefaultsThanItsSnapshot() {
    assertThat(
            ConfDiff.between(
                stock(V1_7_SNAPSHOT, BACKEND, Map.of()), stock(V1_7, BACKEND, Map.of())))
        .containsExactly(
            "spark.gluten.numTaskSlotsPerExecutor",
            VELOX + "IOThreads",
            "spark.gluten.velox.fs.s3a.connect.timeout");
  }

  @Test
  void theSnapshotOf18CachesFileHandles() {
    assertThat(stock(V1_8_SNAPSHOT, BACKEND, Map.of()))
        .containsEntry(VELOX + "fileHandleCacheEnabled", "true")
        .containsEntry(VELOX + "numCacheFileHandles", "10000")
        .containsEntry(VELOX + "fileHandleExpirationDurationMs", "600000");
  }

  @ParameterizedTest
  @CsvSource({"V1_7, orcUseColumnNames, false", "V1_8_SNAPSHOT, orcForcePositionalEvolution, true"})
  void theOrcRuleTurnsOnItsTriggersValue(GlutenVersion version, String name, String forced) {
    String key = VELOX + name;
    assertThat(stock(version, SESSION, Map.of(ORC_TRIGGER, "TRUE", key, "own")))
        .containsEntry(key, forced);
    assertThat(stock(version, SESSION, Map.of(ORC_TRIGGER, "false", key, "own")))
        .containsEntry(key, "own");
    assertThat(stock(version, SESSION, Map.of())).doesNotContainKey(key);
    assertThat(stock(version, BACKEND, Map.of(ORC_TRIGGER, "true"))).doesNotContainKey(key);
    assertThat(new FakeGluten(version, "ch", Set.of()).stock(SESSION, Map.of(ORC_TRIGGER, "true")))
        .doesNotContainKey(key);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stock(version, SESSION, Map.of(ORC_TRIGGER, "yes")));
  }

  private static Map<String, String> stock(
      GlutenVersion version, Channel channel, Map<String, String> conf) {
    return new FakeGluten(version, "velox", Set.of()).stock(channel, conf);
  }
}
