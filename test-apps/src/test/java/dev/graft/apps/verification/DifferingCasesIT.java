package dev.graft.apps.verification;

import static dev.graft.apps.verification.VerifyingSessions.verifying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Answers;
import dev.graft.apps.harness.Build;
import dev.graft.apps.harness.GraftLog;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries from public reports, whose rows really differ on Comet. */
@EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0|0\\.12\\.0")
class DifferingCasesIT {
  @RegisterExtension final GraftLog log = new GraftLog();

  static List<String> cases() {
    return Build.COMET_VERSION.equals("1.2.0")
        ? List.of("legacy-dates", "far-future-dst")
        : List.of("variance");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theFirstReadAndTheFirstWriteHaveSparksRows(String name, @TempDir Path directory)
      throws IOException {
    SparkSession plain = Sessions.plainSpark();
    SparkSession stock = Sessions.stock();
    SparkSession spark = verifying();
    List<String> statements = new ArrayList<>();
    try (InputStream file = getClass().getResourceAsStream("/differs/" + name + ".sql")) {
      for (String line : new String(file.readAllBytes(), UTF_8).lines().toList()) {
        if (line.startsWith("-- conf")) {
          List.of(plain, stock, spark)
              .forEach(session -> session.sql(line.replace("-- conf", "SET")));
        } else if (!line.startsWith("--")) {
          statements.add(
              line.replace("${dir}", directory.toString())
                  .replaceAll("(TABLE|FROM) t\\b", "$1 " + name.replace('-', '_')));
        }
      }
    }
    String query = statements.remove(statements.size() - 1);
    statements.forEach(plain::sql);
    List<String> right = Answers.of(() -> plain.sql(query));
    assertThat(Answers.of(() -> stock.sql(query))).isNotEqualTo(right);

    assertThat(Answers.of(() -> spark.sql(query))).isEqualTo(right);
    assertThat(Answers.of(() -> spark.sql(query))).isEqualTo(right);
    assertThat(log.at("WARN"))
        .singleElement()
        .asString()
        .contains(
            "differ from Spark's in column 1", "Rows on Spark: 1, on Comet: 1", "Fed by Comet")
        .doesNotContain("0001", "50000", "06:33");

    String output = directory.resolve("output").toString();
    spark.sql(query).toDF("one", "other").write().parquet(output);
    assertThat(Answers.of(() -> plain.read().parquet(output))).isEqualTo(right);
  }
}
