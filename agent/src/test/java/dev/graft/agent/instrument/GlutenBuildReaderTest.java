package dev.graft.agent.instrument;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.gluten.GlutenBuild;
import dev.graft.gluten.GlutenVersion;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class GlutenBuildReaderTest {
  @Test
  void aForkIsToldByTheKeysThatItsMethodsName() {
    assertThat(read("gluten_version=1.6.0").overlayReason())
        .contains(
            "it names keys that this version does not:"
                + " spark.gluten.sql.columnar.backend.velox.orcUseColumnNames");
  }

  @Test
  void aLateSnapshotGetsTheListsOfItsRelease() {
    GlutenBuild build = read("gluten_version=1.7.0-SNAPSHOT");
    assertThat(build.lists()).isEqualTo(GlutenVersion.V1_7);
    assertThat(build.overlayReason()).isEmpty();
  }

  @Test
  void aSnapshotOfAnotherCommitIsInOverlayMode() {
    assertThat(read("gluten_version=1.7.0-SNAPSHOT\nrevision=0123abcd").overlayReason())
        .contains("this commit's lists are not built in");
  }

  private static GlutenBuild read(String buildInfo) {
    ClassLoader jar =
        new ClassLoader(null) {
          @Override
          public InputStream getResourceAsStream(String name) {
            return switch (name) {
              case "gluten-build-info.properties" ->
                  new ByteArrayInputStream(buildInfo.getBytes(UTF_8));
              case "org/apache/gluten/config/GlutenConfig$.class" ->
                  Config.class.getResourceAsStream("GlutenBuildReaderTest$Config.class");
              default -> null;
            };
          }
        };
    return new GlutenBuildReader().apply(jar);
  }

  interface Config {
    default List<String> getNativeSessionConf() {
      return List.of("spark.gluten.sql.columnar.backend.velox.orcUseColumnNames", "false");
    }

    default String entry() {
      return "spark.gluten.enabled";
    }
  }
}
