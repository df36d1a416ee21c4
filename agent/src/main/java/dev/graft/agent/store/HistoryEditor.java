package dev.graft.agent.store;

import static java.util.stream.Collectors.toList;

import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Pins, unpins and forgets queries, while drivers may be writing. */
public final class HistoryEditor {
  private static final int MAX_LISTINGS = 10;

  private final HistoryDirectory directory;
  private final FileSystem files;

  HistoryEditor(HistoryDirectory directory, FileSystem files) {
    this.directory = directory;
    this.files = files;
  }

  /**
   * The pinned queries whose shape starts so, as histories with no runs. A pin outlives its
   * history.
   */
  public List<QueryHistory> pinned(String prefix) throws IOException {
    Map<String, QueryHistory> pinned = new TreeMap<>();
    for (Path shard : directory.shards(prefix)) {
      for (PinFile pin : directory.list(shard).pins(prefix)) {
        pinned.put(
            pin.shape,
            QueryHistory.empty(QueryFingerprint.parse(pin.shape + "-0").get())
                .withPin(Optional.of(pin.candidate)));
      }
    }
    return new ArrayList<>(pinned.values());
  }

  /** The new pin is in place before the old one goes, so no driver finds neither. */
  public void pin(QueryFingerprint query, String candidate) throws IOException {
    List<PinFile> old = directory.list(query).pins(query.shapeText());
    long now =
        old.stream()
            .mapToLong(pin -> pin.pinnedAt + 1)
            .reduce(System.currentTimeMillis(), Math::max);
    files
        .create(PinFile.of(directory.shardOf(query), query.shapeText(), now, candidate).path, true)
        .close();
    for (PinFile pin : old) {
      delete(pin.path);
    }
  }

  public void unpin(QueryFingerprint query) throws IOException {
    for (PinFile pin : directory.list(query).pins(query.shapeText())) {
      delete(pin.path);
    }
  }

  /**
   * Deletes the query's history, and what it inherits from Graft 0.1.0. Returns the files' names.
   */
  public List<String> forget(QueryHistory history) throws IOException {
    List<Path> deleted = new ArrayList<>();
    Optional<QueryFingerprint> released =
        history.details().flatMap(details -> QueryFingerprint.parse(details.releasedFingerprint()));
    List<Path> left =
        released.isPresent()
            ? directory.list(released.get()).releasedFilesOf(released.get())
            : new ArrayList<>();
    // A driver that was saving may have merged the old files into a new one.
    for (int listings = 0; listings < MAX_LISTINGS; listings++) {
      left.addAll(directory.list(history.query()).filesOf(history.query()));
      if (left.isEmpty()) {
        return deleted.stream().map(Path::getName).collect(toList());
      }
      for (Path file : left) {
        delete(file);
      }
      deleted.addAll(left);
      left.clear();
    }
    throw new IOException("drivers keep writing the history of " + history.query());
  }

  private void delete(Path file) throws IOException {
    if (!files.delete(file, false) && files.exists(file)) {
      throw new IOException("cannot delete " + file.toUri().getPath());
    }
  }
}
