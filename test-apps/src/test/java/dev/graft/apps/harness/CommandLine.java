package dev.graft.apps.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * {@code java -jar graft.jar}, with a copy of the jar, so that it has nothing else of the build.
 */
public record CommandLine(Path directory, Map<String, String> environment) {
  public Output run(int status, Object... arguments) throws IOException, InterruptedException {
    Path jar = Files.createTempDirectory(directory, "jar").resolve("graft.jar");
    Files.copy(Path.of(Build.JAR), jar);
    List<String> command =
        new ArrayList<>(
            List.of(ForkedJvm.java(System.getProperty("java.home")), "-jar", jar.toString()));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    return new Program(directory, environment, command).awaitExit(status);
  }

  public JsonNode json(int status, Object... arguments) throws IOException, InterruptedException {
    return new ObjectMapper()
        .readTree(
            run(status, Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray()).text());
  }
}
