package dev.graft.agent.spark.sink;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Files and directories, known by where they lead. One store may have several schemes and hosts.
 */
final class PathSet {
  private final NavigableSet<String> names = new TreeSet<>();
  private final Supplier<Configuration> conf;

  PathSet(List<Path> paths, Supplier<Configuration> conf) {
    this.conf = conf;
    paths.forEach(path -> names.add(nameOf(path)));
  }

  /** Whether one of the paths is, holds or lies in one of these. */
  boolean overlaps(List<Path> paths) {
    return paths.stream().map(this::nameOf).anyMatch(name -> holdsAny(name) || liesInAny(name));
  }

  private boolean holdsAny(String directory) {
    String next = names.ceiling(directory);
    return next != null && next.startsWith(directory);
  }

  private boolean liesInAny(String name) {
    for (int end = name.indexOf('/'); end >= 0; end = name.indexOf('/', end + 1)) {
      if (names.contains(name.substring(0, end + 1))) {
        return true;
      }
    }
    return false;
  }

  /** It follows mounts and local links, and ends in a slash. */
  private String nameOf(Path path) {
    try {
      URI uri = ("viewfs".equals(path.toUri().getScheme()) ? mounted(path) : path).toUri();
      boolean isLocal = uri.getScheme() == null || uri.getScheme().equals("file");
      String name = isLocal ? new File(uri.getPath()).getCanonicalPath() : uri.getPath();
      return name.endsWith("/") ? name : name + "/";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path mounted(Path path) throws IOException {
    FileSystem files = path.getFileSystem(conf.get());
    return files.exists(path) ? files.resolvePath(path) : path;
  }
}
