package dev.graft.agent.cli;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.graft.gluten.Channel;
import dev.graft.gluten.GlutenBuild;
import dev.graft.gluten.GlutenEnvironment;
import dev.graft.gluten.KeyExplainer;
import dev.graft.gluten.NativeConfCall;
import dev.graft.gluten.NativeConfPreview;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** What the gluten command prints, for a fork that delivers a few keys. */
class NativeConfReportTest {
  private static final Map<String, String> CONF =
      Map.of(
          "spark.gluten.sql.debug", "true",
          "spark.gluten.memory.reservationBlockSize", "16m",
          "spark.hadoop.fs.s3a.session.token", "hunter2",
          "spark.hadoop.fs.s3a.retry.limit", "",
          "spark.acme.label", "<a & 'b'> {{c}}",
          "spark.sql.shuffle.partitions", "8",
          "spark.graft.enabled", "true");
  private static final String DELIVERED = ".*(debug|token|label)";

  @ParameterizedTest
  @CsvSource({
    "gluten,",
    "gluten-arrives, spark.gluten.sql.debug",
    "gluten-covered, spark.sql.legacy.sizeOfNull",
    "gluten-not-listed, spark.gluten.memory.reservationBlockSize"
  })
  void theJsonAndTheTextAreAsRecorded(String name, String key) throws IOException {
    GlutenEnvironment environment = mock();
    when(environment.hadoopUser()).thenReturn("tester");
    when(environment.hadoopTokens()).thenReturn("");
    NativeConfPreview preview =
        new NativeConfPreview(
            GlutenBuild.of("1.6.0", Set.of("fork")),
            "velox",
            Set.of(),
            environment,
            CONF,
            Call::new,
            List.of());
    KeyExplainer explainer =
        new KeyExplainer(preview, Map.of("spark.sql.shuffle.partitions", "Spark"));

    for (String suffix : List.of(".txt", ".json")) {
      Printing command = new Printing();
      StringWriter out = new StringWriter();
      new CommandLine(command)
          .setOut(new PrintWriter(out))
          .parseArgs(suffix.equals(".json") ? new String[] {"--json"} : new String[0]);
      if (key == null) {
        NativeConfReport.print(preview, explainer, command.output);
      } else {
        NativeConfReport.print(preview, explainer.explain(key), command.output);
      }
      RecordedOutputTest.assertRecorded(name + suffix, out.toString());
    }
  }

  @CommandLine.Command
  static final class Printing {
    @CommandLine.Mixin CommandOutput output;
  }

  private record Call(Channel channel, Map<String, String> conf) implements NativeConfCall {
    @Override
    public Map<String, String> settings(Predicate<String> wanted) {
      Map<String, String> settings = new TreeMap<>(conf);
      settings.keySet().removeIf(wanted.negate());
      return settings;
    }

    @Override
    public Map<String, String> original() {
      return settings(key -> key.matches(DELIVERED));
    }
  }
}
