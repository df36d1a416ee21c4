package dev.graft.apps.deploy;

import static dev.graft.apps.harness.Build.COMET_VERSION;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Build;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Jars;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.SparkHome;
import dev.graft.apps.harness.YarnCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The documented recipe, in which YARN itself brings the jar and its file to each container. */
@EnabledIfSystemProperty(named = SparkHome.SPARK_4, matches = ".+")
class YarnIT {
  private static final String AGENT = "-javaagent:graft.jar=graft.conf";

  @Test
  void aDriverInClusterModeDecidesAndSavesItsRuns(@TempDir Path directory) throws Exception {
    Path history = directory.resolve("history");
    Path file = CometJob.settings(directory.resolve("sent/graft.conf"));
    Files.writeString(file, "spark.graft.history.dir " + history.toUri(), APPEND);
    List<String> options =
        CometJob.onClassPath(
            Jars.comet(),
            "--files",
            Build.JAR + "," + file,
            "spark.driver.extraJavaOptions=" + AGENT,
            "spark.executor.extraJavaOptions=" + AGENT);
    options.addAll(CometJob.script(directory));

    try (YarnCluster cluster = new YarnCluster(directory)) {
      Output driver = cluster.submit(new SparkHome(SparkHome.SPARK_4, directory), options);
      assertThat(driver.out()).isEqualTo(CometJob.CHOSEN);
      assertThat(driver.log()).containsExactly(CometJob.ready(COMET_VERSION));
    }
    assertThat(new HistoryFiles(history, "").runs("candidate", "outcome"))
        .containsExactlyInAnyOrder("spark finished", "spark finished", "comet finished");
  }
}
