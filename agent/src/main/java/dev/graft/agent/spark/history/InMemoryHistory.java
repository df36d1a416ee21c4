package dev.graft.agent.spark.history;

import static java.util.Collections.singletonList;

import dev.graft.agent.store.RecentHistories;
import dev.graft.engine.Decision;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/**
 * Stands in for a history directory that is not set, or cannot be read. It keeps only the queries
 * that have failed or been verified, so until one has, no query is even hashed.
 */
public final class InMemoryHistory {
  private final RecentHistories histories = new RecentHistories();
  private final Map<QueryExecution, Map.Entry<Fingerprinter, Run.Builder>> planned =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Keeps runs in the order in which they ended, even within one millisecond. */
  private final AtomicLong lastTime = new AtomicLong();

  public Optional<QueryHistory> find(QueryExecution query, Fingerprinter fingerprinter) {
    return histories.isEmpty()
        ? Optional.empty()
        : histories
            .find(fingerprinter.fingerprint(query))
            .map(history -> history.asOf(0, driver -> false));
  }

  public void save(QueryHistory news) {
    histories.add(news);
  }

  public void expectRun(QueryExecution query, Fingerprinter fingerprinter, Decision decision) {
    planned.put(
        query,
        new SimpleImmutableEntry<>(
            fingerprinter, PendingRun.runOf(decision, fingerprinter.inputBytes)));
  }

  void forgetPlan(QueryExecution query) {
    planned.remove(query);
  }

  void ended(SparkListenerSQLExecutionEnd end) {
    Map.Entry<Fingerprinter, Run.Builder> expected = planned.remove(end.qe());
    if (expected == null || (end.executionFailure().isEmpty() && histories.isEmpty())) {
      return;
    }
    long time = lastTime.updateAndGet(last -> Math.max(last + 1, end.time()));
    Run run =
        RunOutcomes.of(
            expected
                .getValue()
                .id(Long.toString(time))
                .startedAt(time)
                .elapsedMillis(end.duration() / 1e6)
                .build(),
            end,
            true);
    QueryFingerprint query = expected.getKey().fingerprint(end.qe());
    if (run.outcome() == Run.Outcome.FAILED || histories.find(query).isPresent()) {
      save(QueryHistory.empty(query).withRuns(singletonList(run)));
    }
  }
}
