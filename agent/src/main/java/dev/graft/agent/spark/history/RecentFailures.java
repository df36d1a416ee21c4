package dev.graft.agent.spark.history;

import static java.util.Collections.singletonList;

import dev.graft.agent.store.RecentHistories;
import dev.graft.engine.Decision;
import dev.graft.engine.FailureVeto;
import dev.graft.engine.VetoRule;
import dev.graft.engine.history.CometExclusion;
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
 * Stands in for a history directory that is not set, or cannot be read. It keeps only the runs of
 * queries that have failed, so until one does, no query is even hashed.
 */
public final class RecentFailures {
  private final RecentHistories histories = new RecentHistories();
  private final Map<QueryExecution, Map.Entry<Fingerprinter, Run.Builder>> planned =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Keeps the memory in the order in which runs ended, which a clock in milliseconds would not. */
  private final AtomicLong sequence = new AtomicLong();

  public Optional<FailureVeto> cometVeto(QueryExecution query, Fingerprinter fingerprinter) {
    return find(query, fingerprinter).flatMap(CometExclusion::of);
  }

  /** Keeps a query off switches that it has failed with, where stock Comet works. */
  public Optional<VetoRule> exclusions(QueryExecution query, Fingerprinter fingerprinter) {
    return find(query, fingerprinter)
        .map(CometExclusion::ofOtherCandidates)
        .map(
            rule ->
                candidate ->
                    candidate.gains().isEmpty() ? Optional.empty() : rule.check(candidate));
  }

  public void expectRun(QueryExecution query, Fingerprinter fingerprinter, Decision decision) {
    planned.put(query, new SimpleImmutableEntry<>(fingerprinter, PendingRun.runOf(decision, fingerprinter.inputBytes)));
  }

  void forgetPlan(QueryExecution query) {
    planned.remove(query);
  }

  void ended(SparkListenerSQLExecutionEnd end) {
    Map.Entry<Fingerprinter, Run.Builder> expected = planned.remove(end.qe());
    if (expected == null || (end.executionFailure().isEmpty() && histories.isEmpty())) {
      return;
    }
    long number = sequence.incrementAndGet();
    Run run =
        RunOutcomes.of(
            expected.getValue().id(Long.toString(number)).startedAt(number).build(), end, true);
    QueryFingerprint query = expected.getKey().fingerprint(end.qe());
    if (run.outcome() == Run.Outcome.FAILED || histories.find(query).isPresent()) {
      histories.add(QueryHistory.empty(query).withRuns(singletonList(run)));
    }
  }

  private Optional<QueryHistory> find(QueryExecution query, Fingerprinter fingerprinter) {
    return histories.isEmpty()
        ? Optional.empty()
        : histories
            .find(fingerprinter.fingerprint(query))
            .map(history -> history.asOf(0, driver -> false));
  }
}
