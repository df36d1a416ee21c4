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

/** What the gluten command prints, for a fork that delivers a few keys. */
class NativeConfReportTest {
  private static final Map<String, String> CONF =
      Map.of(
          "spark.gluten.sql.debug", "true",
          "spark.gluten.memory.reservationBlockSize", "16m",
          "spark.hadoop.fs.s3a.session.token", "hunter2",
          "spark.acme.label", "<a & 'b'> {{c}}",
          "spark.sql.shuffle.partitions", "8",
          "spark.graft.enabled", "true");
  private static final String DELIVERED = ".*(debug|token|label)";

  @ParameterizedTest
  @CsvSource({
    "gluten,",
    "gluten-arrives, spark.gluten.sql.debug",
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

    StringWriter text = new StringWriter();
    Object json;
    if (key == null) {
      NativeConfReport report = new NativeConfReport(preview, explainer);
      report.print(new PrintWriter(text));
      json = report.json();
    } else {
      NativeKeyReport report = new NativeKeyReport(preview, explainer.explain(key));
      report.print(new PrintWriter(text));
      json = report.json();
    }
    RecordedOutputTest.assertRecorded(name + ".txt", text.toString());
    RecordedOutputTest.assertRecorded(name + ".json", CommandOutput.GSON.toJson(json) + "\n");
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
