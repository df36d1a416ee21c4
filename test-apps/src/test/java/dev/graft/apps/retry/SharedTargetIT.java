package dev.graft.apps.retry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.graft.apps.harness.GraftLog;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every job that writes to a directory commits all that it finds in its {@code _temporary}. */
class SharedTargetIT {
  @RegisterExtension final GraftLog log = new GraftLog();
  @TempDir Path target;
  private SparkSession spark;

  @BeforeEach
  void start() {
    spark = FailingSessions.create();
    WatchedFiles.reset();
    FailingSessions.onComet = FailingSessions::failLate;
  }

  @Test
  void anAppendWhoseFilesCannotBeRemovedIsNotRetried() {
    WatchedFiles.beforeCleanUp =
        () -> {
          throw new IOException("503 Slow Down");
        };
    assertIsNotRetried();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "_temporary/0",
        "_temporary/0/_temporary/attempt_1_0001_m_000000_0",
        "_temporary/0/task_1_0001_m_000000/part-0.parquet"
      })
  void aJobThatBeginsAfterTheAbortIsLeftAlone(String itsPath) {
    WatchedFiles.afterCleanUp = () -> create(target.resolve(itsPath));
    assertIsNotRetried();
    assertThat(target.resolve(itsPath)).exists();
  }

  @Test
  void soIsOneThatIsWritingWhenAShuffleFails() throws IOException {
    Path others = Files.createDirectories(target.resolve("_temporary/0/task_1_0001_m_000000"));
    FailingSessions.onComet = FailingSessions::fail;
    assertThatThrownBy(() -> append("SELECT /*+ REPARTITION(4, id) */ fail(id) id FROM sales"))
        .hasRootCauseInstanceOf(IllegalStateException.class);
    assertThat(others).exists();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "_temporary/0/_temporary",
        "_temporary/0/_temporary/attempt_1_0001_m_000002_7/%s",
        "_temporary/0/task_1_0001_m_000002/%s"
      })
  void whatATaskWritesAsItIsKilledDoesNotStandInTheWay(String left) {
    WatchedFiles.beforeCleanUp =
        () -> {
          // A task has finished before the last began.
          Path own;
          try (Stream<Path> tasks = Files.list(target.resolve("_temporary/0"))) {
            own =
                tasks
                    .filter(each -> each.getFileName().toString().startsWith("task_"))
                    .findAny()
                    .orElseThrow();
          }
          String name = own.toFile().list()[0];
          WatchedFiles.afterCleanUp =
              () -> {
                WatchedFiles.reset();
                create(target.resolve(left.formatted(name)));
              };
        };
    appendWithLateFailure();
    assertThat(Sessions.plainSpark().read().parquet(target.toString()).count()).isEqualTo(100);
  }

  private static void create(Path path) throws IOException {
    Files.createDirectories(path.getParent());
    if (path.toString().endsWith(".parquet")) {
      Files.createFile(path);
    } else {
      Files.createDirectories(path);
    }
  }

  private void assertIsNotRetried() {
    assertThatThrownBy(this::appendWithLateFailure)
        .hasRootCauseInstanceOf(IllegalStateException.class);
    assertThat(target.toFile().list()).containsExactly("_temporary");
    assertThat(log.at("WARN")).singleElement().asString().contains("does not retry");
  }

  private void appendWithLateFailure() {
    append(
        "SELECT fail(id) id FROM (SELECT /*+ REPARTITION(4, id) */ id FROM sales WHERE id < 100)");
  }

  private void append(String rows) {
    spark.sql(rows).write().mode("append").parquet(WatchedFiles.urlOf(target, spark));
  }
}
