package dev.graft.apps.launch;

import static dev.graft.apps.harness.Sessions.LOG_DECISIONS;
import static dev.graft.apps.harness.Sessions.OPTIMIZER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.cost.PlainIsFaster;
import com.acme.estimator.ExampleServer;
import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.graft.apps.harness.Build;
import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.Output;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.spi.ToolProvider;
import org.apache.spark.deploy.SparkSubmit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A user's estimator overrules the built-in one. */
@EnabledIfSystemProperty(named = "thorough", matches = "true")
class EstimatorsIT {
  private static final String ESTIMATOR = "spark.graft.estimator";

  @TempDir Path directory;

  @Test
  void aClassSeesBothPlans() throws Exception {
    assertDecides(PlainIsFaster.class.getName(), PlainIsFaster.class.getName());
  }

  @Test
  void aClassMayComeWithJars() throws Exception {
    Path source =
        Files.writeString(
            directory.resolve("Outside.java"),
            """
            import dev.graft.api.*;
            import java.util.Optional;

            public class Outside implements CostEstimator {
              public Optional<Estimate> estimate(Operator spark, Operator comet, Estimate builtIn) {
                return Optional.of(Estimate.of(Cost.of(1, 2)));
              }
            }
            """);
    String jar = directory.resolve("outside.jar").toString();
    tool("javac", "-cp", Build.JAR, source.toString());
    tool("jar", "cf", jar, "-C", directory.toString(), "Outside.class");
    Output output =
        asking("Outside")
            .run(
                SparkSubmit.class,
                "--master=local[2]",
                "--jars=" + jar,
                "--class=" + SmallJob.class.getName(),
                "spark-internal",
                "comet");
    assertThat(output.out()).containsExactly("[[4905]] on Spark", "[[4905]] on Spark");
    assertThat(output.error()).contains("Estimator: Outside");
  }

  @Test
  void theExampleServerIsAskedOverHttp() throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    try {
      List<String> requests = new CopyOnWriteArrayList<>();
      ExampleServer.serve(server)
          .getFilters()
          .add(Filter.beforeHandler("record", exchange -> requests.add(copyRequest(exchange))));
      server.start();
      String address = "http://127.0.0.1:" + server.getAddress().getPort();
      assertDecides(address + "/estimate?token=secret", address);
      // The job reads the column id from the directory "table", where it is above 9.
      assertThat(requests)
          .hasSize(3)
          .anyMatch(request -> request.contains("\"GreaterThan\":1"))
          .noneMatch(request -> request.matches("(?s).*(\\bid\\b|table|/|> ?9).*"));
    } finally {
      server.stop(0);
    }
  }

  private static String copyRequest(HttpExchange exchange) {
    try {
      byte[] body = exchange.getRequestBody().readAllBytes();
      exchange.setStreams(new ByteArrayInputStream(body), null);
      return new String(body, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private ForkedJvm asking(String estimator) {
    return new ForkedJvm(directory)
        .withAgent()
        .conf(OPTIMIZER, true)
        .conf(LOG_DECISIONS, true)
        .conf(ESTIMATOR, estimator);
  }

  private void assertDecides(String setting, String shownAs) throws Exception {
    Output output = asking(setting).run(SmallJob.class, "comet");
    assertThat(output.out()).containsExactly("[[4905]] on Spark", "[[4905]] on Spark");
    // Both abstain on the job's first query, which has no shuffle.
    assertThat(output.error())
        .filteredOn(line -> line.startsWith("Estimator: "))
        .containsExactly("Estimator: built in", "Estimator: " + shownAs, "Estimator: " + shownAs);
    assertThat(output.log()).noneMatch(line -> line.startsWith("WARN"));
  }
}
