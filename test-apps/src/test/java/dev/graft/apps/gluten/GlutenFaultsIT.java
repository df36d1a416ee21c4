package dev.graft.apps.gluten;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.graft.apps.gluten.forked.Caller;
import dev.graft.apps.gluten.forked.Maps;
import dev.graft.apps.harness.FaultInjector;
import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.Output;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = "thorough", matches = "true")
class GlutenFaultsIT {
  @Test
  void whateverFailsInGraftNativeCodeGetsGlutensOwnSettings(@TempDir Path directory)
      throws Exception {
    // Like the real class, the stand-in has the running Spark's default.
    ObjectNode session = Recordings.call("1.6.0", "empty", "session", Map.of());
    ((ObjectNode) session.get("output"))
        .put(SQLConf.ANSI_ENABLED().key(), SQLConf.ANSI_ENABLED().defaultValueString());
    Path standIn = StandIns.write(directory, "1.6.0", List.of(session));

    Output job =
        new ForkedJvm(directory)
            .first(StandIns.makeKnown(standIn, "1.6.0", directory.resolve("known")))
            .last(standIn)
            .withFaultInjectingAgent()
            .conf("user.timezone", "UTC")
            .conf("HADOOP_USER_NAME", "tester")
            .conf("spark.graft.gluten.corrections", "none, session-time-zone")
            .conf("spark.graft.gluten.declare.spark.acme.size", "modifiable, bytes")
            .run(Job.class);

    System.out.println("Methods that a fault struck: " + job.text());
    assertThat(Integer.parseInt(job.text())).isGreaterThan(100);
    assertThat(job.log()).doesNotHaveDuplicates().hasSizeLessThan(50);
  }

  /**
   * Calls both methods for a backend that is new to Graft, and again, with each fault in each
   * method.
   */
  public static final class Job {
    private static final Map<String, String> CONF = Map.of("spark.acme.size", "1k");
    private static int backends;

    private Job() {}

    public static void main(String[] arguments) throws Exception {
      Object config =
          Class.forName("org.apache.gluten.config.GlutenConfig$").getField("MODULE$").get(null);
      Map<String, Map<String, String>> stock = new HashMap<>();
      for (String method : List.of("getNativeBackendConf", "getNativeSessionConf")) {
        stock.put(method, call(config, method, "velox"));
        assertThat(stock.get(method).remove("spark.acme.size")).isEqualTo("1024");
      }
      FaultInjector.Work work =
          () -> {
            String backend = backends++ + ".velox";
            for (String method :
                Stream.concat(stock.keySet().stream(), stock.keySet().stream()).toList()) {
              Map<String, String> delivered = call(config, method, backend);
              assertThat(delivered.remove("spark.acme.size")).isIn("1024", null);
              assertThat(delivered).isEqualTo(stock.get(method));
            }
          };
      // The advice at a method's exit is one assignment, in which nothing can fail.
      for (String method :
          FaultInjector.reachedBy(work).stream()
              .map(FaultInjector.Call::method)
              .distinct()
              .filter(each -> !each.endsWith("ConfAdvice.exit"))
              .toList()) {
        for (FaultInjector.Fault fault : FaultInjector.Fault.values()) {
          FaultInjector.inject(method, fault, work);
        }
      }
      System.out.println(FaultInjector.struck().size());
    }

    private static Map<String, String> call(Object config, String method, String backend)
        throws Exception {
      return Maps.copy(Caller.method(config, method).invoke(config, backend, Maps.toScala(CONF)));
    }
  }
}
