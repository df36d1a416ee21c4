package dev.graft.agent.spark.gluten;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.graft.gluten.Channel;
import dev.graft.gluten.GlutenBuild;
import dev.graft.gluten.GlutenEnvironment;
import dev.graft.gluten.NativeConfCall;
import dev.graft.gluten.NativeConfResolver;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With no correction, the registry alone gives what stock Gluten was recorded to give. */
class RecordedCallsTest {
  private static final Path RECORDINGS =
      Path.of(System.getProperty("gluten.recordings", "../test-apps/src/test/resources/gluten"));

  /** The defaults of Gluten's own entries, and the zone. The rest come from the running Spark. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "spark.gluten.memory.backtrace.allocation", "false",
          "spark.gluten.numTaskSlotsPerExecutor", "-1",
          "spark.gluten.sql.columnar.backend.velox.IOThreads", "0",
          "spark.gluten.sql.columnar.backend.velox.fileHandleCacheEnabled", "false",
          "spark.gluten.sql.columnarToRowMemoryThreshold", "67108864",
          "spark.gluten.sql.debug.cudf", "false",
          "spark.gluten.velox.awsSdkLogLevel", "FATAL",
          "spark.gluten.velox.fs.s3a.connect.timeout", "200s",
          "spark.gluten.velox.fs.s3a.retry.mode", "legacy",
          "spark.sql.session.timeZone", "UTC");

  /** The digest of the configuration classes of each Gluten that was recorded. */
  private static final Map<String, String> DIGESTS =
      Map.of(
          "1.2.1", "06712aa069b57236",
          "1.3.0", "45b023c65260920d",
          "1.4.0", "0041b90552559879",
          "1.5.0", "7427970e204b4cdf",
          "1.6.0", "b44851019f20cb1a",
          "main", "393639ce78fd6091");

  static Stream<String> recordings() {
    return Stream.of(RECORDINGS.toFile().list())
        .filter(file -> file.matches("gluten-.*\\.jsonl"))
        .map(file -> file.replaceAll("^gluten-|\\.jsonl$", ""));
  }

  @ParameterizedTest
  @MethodSource("recordings")
  void everyCallIsEqual(String name) throws IOException {
    assertThat(DIGESTS).containsKey(name);
    GlutenBuild build =
        GlutenBuild.of(name.replace("main", "1.7.0-SNAPSHOT"), List.of(DIGESTS.get(name)));
    Gson json = new Gson();
    Map<List<?>, List<Recorded>> byState =
        Files.readAllLines(RECORDINGS.resolve("gluten-" + name + ".jsonl")).stream()
            .map(line -> json.fromJson(line, Recorded.class))
            .collect(groupingBy(call -> List.of(call.backend(), call.loadedConfObjects())));

    assertThat(byState).isNotEmpty();
    for (List<Recorded> calls : byState.values()) {
      NativeConfResolver resolver =
          new NativeConfResolver(build, calls.get(0).backend(), Set.of(), environment(calls));
      for (Recorded call : calls) {
        Channel channel = Channel.valueOf(call.channel().toUpperCase(Locale.ROOT));
        assertThat(resolver.deliver(channel, call))
            .as("%s", call)
            .isEqualTo(Optional.ofNullable(call.output()));
      }
    }
  }

  /** Gluten's classes are not here, so this registers what they would. */
  private GlutenEnvironment environment(List<Recorded> calls) {
    GlutenEnvironment spark =
        new SparkGlutenEnvironment(getClass().getClassLoader(), "", List::of, any -> {}, any -> {});
    Set<String> staticKeys =
        calls.stream()
            .filter(call -> call.channel().equals("session") && call.output() != null)
            .flatMap(
                call ->
                    call.input().keySet().stream().filter(key -> !call.output().containsKey(key)))
            .collect(toSet());
    InvocationHandler gluten =
        (proxy, method, arguments) -> {
          if (method.getName().equals("isStatic")) {
            return staticKeys.contains((String) arguments[0]);
          }
          if (method.getName().equals("ownerDefault")
              && DEFAULTS.containsKey((String) arguments[0])) {
            return Optional.of(DEFAULTS.get((String) arguments[0]));
          }
          return method.getName().equals("hadoopUser") ? "tester" : method.invoke(spark, arguments);
        };
    return (GlutenEnvironment)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {GlutenEnvironment.class}, gluten);
  }

  /** It has no output if Gluten threw. */
  private record Recorded(
      String channel,
      String backend,
      List<String> loadedConfObjects,
      Map<String, String> input,
      @Nullable Map<String, String> output)
      implements NativeConfCall {
    @Override
    public Map<String, String> settings(Predicate<String> wanted) {
      return input.keySet().stream().filter(wanted).collect(toMap(key -> key, input::get));
    }

    /** So an answer can come only from the registry. */
    @Override
    public Map<String, String> original() {
      throw new IllegalStateException();
    }
  }
}
