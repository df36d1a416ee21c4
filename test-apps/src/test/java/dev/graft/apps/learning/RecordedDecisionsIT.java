package dev.graft.apps.learning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Fingerprints are stored and EXPLAIN is parsed, so a change in either must be meant. To accept
 * one, copy {@code decisions.actual} from the build directory over the resource.
 */
@Tag("learning")
@EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
class RecordedDecisionsIT {
  private static final String QUERY = "> ";

  @Test
  void eachQueryKeepsItsDecisionsAndItsFingerprint() throws IOException {
    try (InputStream resource = getClass().getResourceAsStream("/decisions.txt")) {
      String recorded = new String(resource.readAllBytes(), UTF_8);
      String actual =
          recorded
              .lines()
              .filter(line -> line.startsWith(QUERY))
              .map(
                  line ->
                      String.join(
                          "\n",
                          line,
                          analysis(Sessions.choosing(), line),
                          analysis(Sessions.fallingBack(), line),
                          ""))
              .collect(joining("\n"));
      Files.writeString(Path.of("decisions.actual"), actual);

      assertThat(actual).isEqualTo(recorded);
    }
  }

  private static String analysis(SparkSession session, String query) {
    Sessions.set(session, "spark.graft.query.name", "recorded");
    Sessions.set(session, "spark.graft.tuning.enabled", true);
    return Plans.explain(session.sql(query.substring(QUERY.length())))
        .lines()
        .filter(line -> line.matches("(Decision|Reason|Veto|Basis|Evidence|Fingerprint): .*"))
        .collect(joining("\n"));
  }
}
