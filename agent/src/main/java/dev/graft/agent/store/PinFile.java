package dev.graft.agent.store;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * An empty file whose name says it all, so that no reader sees half of a pin, and a listing is
 * enough to find it.
 */
final class PinFile {
  private static final Pattern NAME =
      Pattern.compile("_pin1_([0-9a-f]{16})_(\\d{1,18})_([\\w.@+-]+)");

  final Path path;
  final String shape;
  final long pinnedAt;
  final String candidate;

  private PinFile(Path path, Matcher name) {
    this.path = path;
    shape = name.group(1);
    pinnedAt = Long.parseLong(name.group(2));
    candidate = name.group(3);
  }

  static Optional<PinFile> parse(Path path) {
    return Optional.of(NAME.matcher(path.getName()))
        .filter(Matcher::matches)
        .map(name -> new PinFile(path, name));
  }

  static PinFile of(Path shard, String shape, long pinnedAt, String candidate) throws IOException {
    String name = "_pin1_" + shape + "_" + pinnedAt + "_" + candidate;
    if (!NAME.matcher(name).matches()) {
      throw new IOException(
          "only a candidate with letters, digits and . _ - in its name can be pinned");
    }
    return parse(new Path(shard, name)).get();
  }
}
