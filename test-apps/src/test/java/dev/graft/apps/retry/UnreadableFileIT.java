package dev.graft.apps.retry;

import static dev.graft.apps.harness.Sessions.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Answers;
import dev.graft.apps.harness.Sessions;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that Comet can never read, because a string in it is not UTF-8. */
@EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
class UnreadableFileIT {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void itsQueryStaysOnSpark(boolean verifies, @TempDir Path directory) {
    Sessions.plainSpark()
        .sql("SELECT string(X'636166E9') name")
        .write()
        .mode("overwrite")
        .parquet(directory.toString());
    SparkSession spark =
        set(
            set(Sessions.keeping(), "spark.graft.verify.enabled", verifies),
            "spark.graft.query.name",
            UUID.randomUUID());
    String query = "SELECT sum(octet_length(name)) FROM parquet.`" + directory + "`";

    assertThat(Answers.isError(Answers.of(() -> spark.sql(query)))).isEqualTo(!verifies);
    for (int run = 0; run < 12; run++) {
      assertThat(Answers.of(() -> spark.sql(query))).containsExactly("[4]");
    }
  }
}
