package dev.graft.agent.store;

import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The histories of the queries that were last used, in memory and within a bound. */
final class RecentHistories {
  private static final int MAX_QUERIES = 500;

  /** The least recently used comes first. */
  private final Map<QueryFingerprint, QueryHistory> histories =
      new LinkedHashMap<>(16, 0.75f, true);

  private final Map<QueryFingerprint, Long> putAt = new HashMap<>();

  synchronized boolean isEmpty() {
    return histories.isEmpty();
  }

  /** The history of the known query that the given one is. */
  synchronized Optional<QueryHistory> find(QueryFingerprint query) {
    return Optional.ofNullable(histories.get(query.among(histories.keySet())));
  }

  synchronized boolean isYoungerThan(QueryFingerprint query, Duration age) {
    Long time = putAt.get(query.among(putAt.keySet()));
    return time != null && System.nanoTime() - time < age.toNanos();
  }

  synchronized void put(QueryHistory history) {
    histories.put(history.query(), history);
    putAt.put(history.query(), System.nanoTime());
    if (histories.size() > MAX_QUERIES) {
      remove(histories.values().iterator().next());
    }
  }

  synchronized void add(QueryHistory news) {
    put(find(news.query()).map(news::mergedInto).orElse(news));
  }

  /** Keeps the history if it has gained a run since it was found. */
  synchronized void remove(QueryHistory found) {
    if (histories.remove(found.query(), found)) {
      putAt.remove(found.query());
    }
  }
}
