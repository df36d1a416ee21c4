package dev.graft.agent.store;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toList;

import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * One listing of one of the directory's subdirectories. Other drivers may have changed it since.
 */
final class HistoryShard {
  static final int MAX_QUERIES = 64;
  private static final long MAX_IDLE_MILLIS = DAYS.toMillis(100);
  private static final long USUAL_WRITING_MILLIS = MINUTES.toMillis(1);
  private static final long MAX_WRITING_MILLIS = DAYS.toMillis(1);
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final String EXTENSION = ".json";

  private final FileSystem files;
  private final Path path;
  private final Consumer<String> warnings;
  private final long listedAt = System.currentTimeMillis();
  private final List<Entry> entries = new ArrayList<>();
  private final List<PinFile> pins = new ArrayList<>();

  /** The names of the files that went while they were being listed. */
  private final Set<String> vanished;

  HistoryShard(FileSystem files, Path path, Consumer<String> warnings) throws IOException {
    this.files = files;
    this.path = path;
    this.warnings = warnings;
    vanished = localNames();
    for (FileStatus status : list()) {
      String name = status.getPath().getName();
      vanished.remove(name);
      Optional<QueryFingerprint> owner = ownerOf(name);
      if (owner.isPresent() && name.endsWith(EXTENSION) && status.isFile()) {
        entries.add(new Entry(owner.get(), status));
      } else if (name.startsWith("_")) {
        PinFile.parse(status.getPath()).ifPresent(pins::add);
      } else if (!name.startsWith(".")) {
        skip(status, "it is not a history");
      }
    }
  }

  Set<QueryFingerprint> queries() {
    Set<QueryFingerprint> queries = new HashSet<>();
    entries.forEach(entry -> queries.add(entry.query));
    vanished.forEach(name -> ownerOf(name).ifPresent(queries::add));
    return queries;
  }

  /**
   * Reads the files of the known query that the given one is.
   *
   * @throws IOException if one of them cannot be read, because it may hold an exclusion
   */
  Contents contentsOf(QueryFingerprint query) throws IOException {
    return new Contents(query.among(queries()));
  }

  /** The pins of the fingerprints that start so. The last one for a shape holds. */
  List<PinFile> pins(String prefix) {
    return pins.stream()
        .filter(pin -> pin.shape.startsWith(prefix))
        .sorted(comparingLong((PinFile pin) -> pin.pinnedAt).thenComparing(pin -> pin.candidate))
        .collect(toList());
  }

  /** All files of exactly that query, readable or not. */
  List<Path> filesOf(QueryFingerprint query) {
    return entries.stream()
        .filter(entry -> entry.query.equals(query))
        .map(entry -> entry.status.getPath())
        .collect(toList());
  }

  /** Those of them that hold only runs of Graft 0.1.0. */
  List<Path> releasedFilesOf(QueryFingerprint query) throws IOException {
    List<Path> released = new ArrayList<>();
    QueryFingerprint known = query.among(queries());
    for (Entry entry : entries) {
      if (entry.query.equals(known)
          && load(entry)
              .filter(file -> file.history.runs().stream().allMatch(Run::isReleased))
              .isPresent()) {
        released.add(entry.status.getPath());
      }
    }
    return released;
  }

  Path newFileOf(QueryFingerprint query) {
    return new Path(path, query + "_" + UUID.randomUUID() + EXTENSION);
  }

  /**
   * Deletes the queries that have not run for long, the idlest if there are too many, and what
   * writers have left unfinished.
   */
  void sweep(QueryFingerprint saved) {
    entries.sort(comparingLong(Entry::age));
    Set<QueryFingerprint> kept = new HashSet<>();
    kept.add(saved);
    for (Entry entry : entries) {
      if (kept.size() < MAX_QUERIES && entry.age() <= MAX_IDLE_MILLIS) {
        kept.add(entry.query);
      }
      try {
        boolean isUnwanted = !kept.contains(entry.query) && load(entry).isPresent();
        if (isUnwanted || (entry.isTorn && entry.age() > MAX_WRITING_MILLIS)) {
          delete(entry.status.getPath());
        }
      } catch (FileNotFoundException e) {
        // Another driver has swept it.
      } catch (IOException e) {
        // Another query's file must not keep this one from being saved.
        skip(entry.status, e.getClass().getName());
      }
    }
  }

  /** Hadoop's file systems return false both if the file is gone and if they may not delete it. */
  void delete(Path file) throws IOException {
    if (!files.delete(file, false) && files.exists(file)) {
      warnings.accept(
          "graft cannot delete the file "
              + file.toUri().getPath()
              + ": old history files will pile up unless this user may delete them");
    }
  }

  private static Optional<QueryFingerprint> ownerOf(String name) {
    return QueryFingerprint.parse(name.split("_", 2)[0]);
  }

  /**
   * The local file system lists the names first, and silently omits a file that is gone when it
   * asks for its status. The file that has replaced it is then missing too.
   */
  private Set<String> localNames() {
    String[] names =
        files instanceof RawLocalFileSystem
            ? ((RawLocalFileSystem) files).pathToFile(path).list()
            : null;
    return names == null ? new HashSet<>() : new HashSet<>(Arrays.asList(names));
  }

  private FileStatus[] list() throws IOException {
    try {
      return files.listStatus(path);
    } catch (FileNotFoundException e) {
      return new FileStatus[0];
    }
  }

  /** Returns nothing for a file that must be left alone. */
  private Optional<HistoryFile> load(Entry entry) throws IOException {
    if (entry.status.getLen() > MAX_FILE_BYTES) {
      return skip(entry.status, "it is over 1 MiB");
    }
    byte[] bytes = new byte[(int) entry.status.getLen()];
    if (bytes.length > 0) {
      try (FSDataInputStream input = files.open(entry.status.getPath())) {
        input.readFully(bytes);
      } catch (EOFException e) {
        return skip(entry.status, "it is shorter than it was listed");
      }
    }
    try {
      return Optional.of(HistoryJson.read(entry.query, bytes));
    } catch (IOException e) {
      entry.isTorn = e instanceof EOFException;
      boolean isBeingWritten = entry.isTorn && entry.age() < USUAL_WRITING_MILLIS;
      return skip(
          entry.status,
          isBeingWritten ? HistoryDirectory.BEING_WRITTEN : String.valueOf(e.getMessage()));
    }
  }

  private Optional<HistoryFile> skip(FileStatus file, String why) {
    warnings.accept("graft skips the file " + file.getPath().toUri().getPath() + ": " + why);
    return Optional.empty();
  }

  /** A file whose name says that it is a history. */
  private final class Entry {
    final QueryFingerprint query;
    final FileStatus status;

    /** Whether it is known to break off. */
    boolean isTorn;

    Entry(QueryFingerprint query, FileStatus status) {
      isTorn = status.getLen() == 0;
      this.query = query;
      this.status = status;
    }

    long age() {
      return listedAt - status.getModificationTime();
    }
  }

  /** What the listed files of one query hold. */
  final class Contents {
    /** The files that a new one replaces. */
    final List<Path> sources = new ArrayList<>();

    QueryHistory history;

    /** Whether a file has gone since, and so stands merged in one that was not listed. */
    boolean overtaken;

    private Contents(QueryFingerprint query) throws IOException {
      // The name of a pin holds the shape too.
      overtaken = vanished.stream().anyMatch(name -> name.contains(query.shapeText()));
      history =
          QueryHistory.empty(query)
              .withPin(
                  pins(query.shapeText()).stream()
                      .map(pin -> pin.candidate)
                      .reduce((earlier, later) -> later));
      for (Entry entry : entries) {
        try {
          Optional<HistoryFile> part = entry.query.equals(query) ? load(entry) : Optional.empty();
          if (part.isPresent()) {
            history = part.get().history.mergedInto(history);

            if (part.get().isReplaceable) {
              sources.add(entry.status.getPath());
            }
          }
        } catch (FileNotFoundException e) {
          overtaken = true;
        }
      }
    }
  }
}
