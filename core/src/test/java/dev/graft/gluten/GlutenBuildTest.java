package dev.graft.gluten;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlutenBuildTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          1.6.0, '', spark.gluten., V1_6,
          1.6.0, any, spark.io.compression.codec, V1_6,
          1.6.0, '', <orc>, V1_6, it names keys that this version does not: <orc>
          1.7.0, '', <orc>, V1_7,
          1.7.0-SNAPSHOT, '', spark.gluten., V1_7_SNAPSHOT,
          1.7.0-SNAPSHOT, 02bc4f6e59, spark.gluten., V1_7_SNAPSHOT,
          1.7.0-SNAPSHOT, '', <orc>, V1_7,
          1.7.0-SNAPSHOT, '', spark.acme.x, V1_7_SNAPSHOT, it names keys that this version does not: spark.acme.x
          1.7.0-SNAPSHOT, 577f4a53e4, <orc>, V1_7,
          1.7.0-SNAPSHOT, 473a5d2bee, <orc>, V1_7, this commit's lists are not built in
          1.8.0-SNAPSHOT, c7091596f0, spark.gluten., V1_8_SNAPSHOT,
          1.8.0-SNAPSHOT, '', <orc>, V1_8_SNAPSHOT, it names keys that this version does not: <orc>
          1.7.1, '', spark.gluten., V1_7, this version's lists are not built in
          1.6.0-SNAPSHOT, '', spark.gluten., V1_6, this version's lists are not built in
          1.1.0, '', spark.gluten., V1_2, this version's lists are not built in
          unknown, '', spark.gluten., V1_8_SNAPSHOT, this version's lists are not built in
          """)
  void aJarGetsItsListsAndItsMode(
      String version, String revision, String namedKey, GlutenVersion lists, String reason) {
    String orc = "spark.gluten.sql.columnar.backend.velox.orcUseColumnNames";
    GlutenBuild build = GlutenBuild.of(version, revision, Set.of(namedKey.replace("<orc>", orc)));

    assertThat(build.lists()).isEqualTo(lists);
    assertThat(build.overlayReason().map(text -> text.replace(orc, "<orc>")).orElse(null))
        .isEqualTo(reason);
  }
}
