package dev.graft.apps.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Build;
import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.deploy.SparkSubmit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The report of a directory in format 1, made under spark-submit. */
class ReportIT {
  private static final String HOSTILE =
      "</td><img src=x onerror='document.title=1'><script>document.body.remove()</script>%s&amp;";

  @TempDir static Path directory;
  private static Output command;

  @BeforeAll
  static void report() throws Exception {
    write("aaa", HOSTILE, "observe comet 8000", "observe comet 12000");
    write(
        "bbb",
        "nightly",
        "estimate comet 9000",
        "estimate comet 9000",
        "trial hash-join 5000",
        "estimate comet 9000",
        "trial hash-join 5000",
        "history hash-join 5000");
    Files.writeString(
        directory.resolve("history/aaa/aaa0000000000001-0_torn.json"), "{\"format\":1,");
    command = new ForkedJvm(directory).run(SparkSubmit.class, Build.JAR, "report", "history");
  }

  @Test
  void aTornFileIsNamedAndTheRestIsReported() {
    assertThat(command.out()).containsExactly("Wrote graft-report.html. Queries: 2");
    assertThat(command.error())
        .anyMatch(line -> line.endsWith("_torn.json: it is incomplete, or being written"));
  }

  @Test
  @EnabledIfSystemProperty(named = "chromium", matches = ".+")
  void aBrowserShowsFiguresChartsAndLabelsAsText() throws Exception {
    String page = new Browser(directory).open(directory.resolve("graft-report.html"));

    assertThat(page)
        .contains("Queries with runs in format 1 only: 2. They lack")
        .contains("<dt>Net</dt><dd><b>12.0 s</b>", "<dt>Saved, measured</dt><dd>12.0 s</dd>")
        .contains("Let Graft choose the engine.</b>\nIt would have saved 10.0 s (estimated)")
        .contains("<dd>hash-join</dd>", "comet took 1.80 times as long")
        .contains(
            "<b>"
                + HOSTILE.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
                + "</b>")
        .doesNotContain("<img", "<script", "<link", "href=");
    assertThat(page.split("<circle", -1)).hasSize(9);
  }

  private static void write(String shard, String label, String... runs) throws Exception {
    new HistoryFiles(directory.resolve("history"), shard + "0000000000000-0").plant(label, 1, runs);
  }
}
