package dev.graft.apps.launch;

import static dev.graft.apps.harness.Sessions.LOG_DECISIONS;
import static dev.graft.apps.harness.Sessions.OPTIMIZER;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.estimator.ExampleServer;
import com.sun.net.httpserver.HttpServer;
import dev.graft.api.Cost;
import dev.graft.api.CostEstimator;
import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.ForkedJvm.Output;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's estimator overrules the built-in one. */
class EstimatorsIT {
  private static final String ESTIMATOR = "spark.graft.estimator";

  @TempDir Path folder;

  @Test
  void aClassSeesBothPlans() throws Exception {
    assertDecides(PlainIsFaster.class.getName(), PlainIsFaster.class.getName());
  }

  @Test
  void theExampleServerIsAskedOverHttp() throws Exception {
    HttpServer server = ExampleServer.start(0);
    try {
      String address = "http://127.0.0.1:" + server.getAddress().getPort();
      assertDecides(address + "/estimate?token=secret", address);
    } finally {
      server.stop(0);
    }
  }

  private void assertDecides(String setting, String shownAs) throws Exception {
    Output output =
        new ForkedJvm(folder)
            .withAgent()
            .conf(OPTIMIZER, true)
            .conf(LOG_DECISIONS, true)
            .conf(ESTIMATOR, setting)
            .conf(ESTIMATOR + ".deadline", "60s")
            .run(SmallJob.class, "comet");
    assertThat(output.out()).containsExactly("[[4905]] on Spark", "[[4905]] on Spark");
    // Both abstain on the job's first query, which has no shuffle.
    assertThat(output.error())
        .filteredOn(line -> line.startsWith("Estimator: "))
        .containsExactly("Estimator: built in", "Estimator: " + shownAs, "Estimator: " + shownAs);
    assertThat(output.log()).noneMatch(line -> line.startsWith("WARN"));
  }

  public static final class PlainIsFaster implements CostEstimator {
    @Override
    public Optional<Estimate> estimate(Operator spark, Operator comet, Estimate builtIn) {
      boolean plain = spark.flatten().stream().allMatch(each -> each.engine() == Engine.SPARK);
      boolean shuffles =
          comet.flatten().stream().anyMatch(each -> each.name().equals("CometShuffleExchange"));
      return plain && shuffles ? Optional.of(Estimate.of(Cost.of(1e6, 2e6))) : Optional.empty();
    }
  }
}
