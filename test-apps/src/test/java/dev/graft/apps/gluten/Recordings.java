package dev.graft.apps.gluten;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Calls recorded on stock Gluten: a subset, or the directory in {@code -Dgluten.recordings}. */
final class Recordings {
  static final List<String> VERSIONS = List.of("1.2.1", "1.3.0", "1.4.0", "1.5.0", "1.6.0", "main");

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Path DIRECTORY =
      Path.of(System.getProperty("gluten.recordings", "test-classes/gluten"));

  private Recordings() {}

  static List<ObjectNode> of(String version) {
    try {
      return Files.readAllLines(DIRECTORY.resolve("gluten-" + version + ".jsonl")).stream()
          .map(Recordings::parse)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A Velox call, made before any backend's conf object had loaded, with further settings. */
  static ObjectNode call(String version, String name, String channel, Map<String, String> more) {
    ObjectNode call =
        of(version).stream()
            .filter(each -> each.get("case").asText().equals(name))
            .filter(each -> each.get("channel").asText().equals(channel))
            .filter(each -> each.get("backend").asText().equals("velox"))
            .filter(each -> each.get("loadedConfObjects").size() == 1)
            .findFirst()
            .orElseThrow();
    more.forEach(((ObjectNode) call.get("input"))::put);
    return call;
  }

  static ObjectNode parse(String line) {
    try {
      return (ObjectNode) JSON.readTree(line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
