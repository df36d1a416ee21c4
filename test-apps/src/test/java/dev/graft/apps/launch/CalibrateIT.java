package dev.graft.apps.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Build;
import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.deploy.SparkSubmit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The calibrate command, submitted as a user would. */
class CalibrateIT {
  @TempDir Path directory;

  @Test
  @EnabledIfSystemProperty(named = "calibrate", matches = "true", disabledReason = "takes minutes")
  void writesAProfileThatAJobTakes() throws Exception {
    ForkedJvm submit =
        new ForkedJvm(directory)
            .conf("spark.plugins", "org.apache.spark.CometPlugin")
            .conf(
                "spark.shuffle.manager",
                "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager")
            .conf("spark.memory.offHeap.enabled", true)
            .conf("spark.memory.offHeap.size", "2g")
            .conf("spark.sql.shuffle.partitions", 4);
    calibrate(submit);
    assertThat(directory.resolve("scratch")).isEmptyDirectory();
    assertThat(Files.readString(directory.resolve("own.conf")))
        .containsPattern("spark.graft.profile.comet +" + Build.COMET_VERSION);

    Output job =
        new ForkedJvm(directory)
            .withAgent()
            .conf("spark.comet.cbo.enabled", true)
            .conf("spark.graft.profile", "own.conf")
            .run(SmallJob.class, "comet");
    assertThat(job.log()).singleElement().asString().endsWith("mode=ready");
  }

  @Test
  void withoutCometItSaysSoAndLeavesNothing() throws Exception {
    Output output = calibrate(new ForkedJvm(directory).expectingStatus(1));
    assertThat(output.error())
        .anyMatch(line -> line.startsWith("graft calibrate: Comet converts no query"));
    assertThat(directory.resolve("scratch")).isEmptyDirectory();
    assertThat(directory.resolve("own.conf")).doesNotExist();
  }

  private static Output calibrate(ForkedJvm jvm) throws Exception {
    return jvm.conf("spark.master", "local[2]")
        .conf("spark.driver.host", "127.0.0.1")
        .conf("spark.ui.enabled", false)
        .run(
            SparkSubmit.class,
            Build.JAR,
            "calibrate",
            "own.conf",
            "--scratch=scratch",
            "--scale=0.01");
  }
}
