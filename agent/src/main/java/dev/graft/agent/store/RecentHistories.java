package dev.graft.agent.store;

import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The histories of the queries that were last used, in memory and within a bound. */
public final class RecentHistories {
  private static final int MAX_QUERIES = 500;

  /** The least recently used comes first. */
  private final Map<QueryFingerprint, QueryHistory> histories =
      new LinkedHashMap<>(16, 0.75f, true);

  public synchronized boolean isEmpty() {
    return histories.isEmpty();
  }

  /** The history of the known query that the given one is. */
  public synchronized Optional<QueryHistory> find(QueryFingerprint query) {
    return Optional.ofNullable(histories.get(query.among(histories.keySet())));
  }

  synchronized void put(QueryHistory history) {
    histories.put(history.query(), history);
    if (histories.size() > MAX_QUERIES) {
      histories.remove(histories.keySet().iterator().next());
    }
  }

  public synchronized void add(QueryHistory newRuns) {
    put(find(newRuns.query()).map(newRuns::mergedInto).orElse(newRuns));
  }

  /** Keeps the history if it has gained a run since it was found. */
  synchronized void remove(QueryHistory found) {
    histories.remove(found.query(), found);
  }
}
