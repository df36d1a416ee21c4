package dev.graft.agent.spark.history;

import static java.util.Collections.singletonList;

import dev.graft.agent.store.HistoryStore;
import dev.graft.engine.Decision;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.history.HistoryLabels;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** A planned query whose run will be recorded. It holds nothing that keeps the query alive. */
final class PendingRun {

  private final HistoryStore store;
  private final QueryFingerprint query;
  private final Set<String> tables;
  private final Run.Builder run;
  private final boolean hasComet;

  /** For a trial that is not reserved yet, the history in which it seemed due. */
  private @Nullable QueryHistory unreservedTrial;

  private @Nullable Run reservedTrial;
  private boolean hasStarted;
  private String job = "";

  PendingRun(HistoryStore store, QueryHistory decidedOn, Set<String> tables, Decision decision) {
    this.store = store;
    this.query = decidedOn.query();
    this.tables = tables;

    this.unreservedTrial = decision.basis() == DecisionBasis.TRIAL ? decidedOn : null;
    this.run = runOf(decision);
    this.hasComet = Operators.hasComet(decision.estimate().plan());
  }

  static Run.Builder runOf(Decision decision) {
    return Run.builder()
        .candidate(decision.candidate().name())
        .basis(decision.basis())
        .estimate(decision.estimate().estimate().speedup())
        .threshold(decision.estimate().threshold())
        .inputBytes(Run.inputBytesOf(decision.estimate().plan()))
        .sparkVeto(
            decision
                .sparkVeto()
                .map(veto -> veto.kind().name().toLowerCase(Locale.ROOT))
                .orElse(""));
  }

  /** Whether the plan may run: it is no trial, or the trial is on record. */
  synchronized boolean reserveIfTrial(SparkContext context, boolean cold) {
    if (unreservedTrial != null) {
      Run trial = newRun(context, cold);
      if (store.reserveTrial(historyOf(trial), unreservedTrial)) {
        reservedTrial = trial;
        unreservedTrial = null;
      }
    }
    return unreservedTrial == null;
  }

  /** Returns nothing for a second action on the same plan, which finds its shuffles done. */
  synchronized Optional<Run> start(SparkContext context, boolean cold) {
    if (hasStarted) {
      return Optional.empty();
    }
    hasStarted = true;
    if (reservedTrial != null) {
      return Optional.of(reservedTrial);
    }
    Run started = newRun(context, cold);
    if (isRecordedAtStart(started)) {
      store.saveSoon(historyOf(started));
    }
    return Optional.of(started);
  }

  /**
   * A run that is on record always reports back, or it would pass for one that killed its driver.
   */
  synchronized void end(Run ended) {
    if (isRecordedAtStart(ended) || ended.outcome() != Run.Outcome.CANCELLED) {
      store.saveSoon(historyOf(ended));
    }
  }

  /** A run that could kill its driver, and so never report back. */
  private boolean isRecordedAtStart(Run run) {
    return hasComet || run.basis() == DecisionBasis.TRIAL || run.isOwnChoice();
  }

  private Run newRun(SparkContext context, boolean cold) {
    job =
        HistoryLabels.job(
            Optional.ofNullable(context.getLocalProperty("spark.job.description")),
            context.appName());
    return run.id(UUID.randomUUID().toString())
        .startedAt(System.currentTimeMillis())
        .cold(cold)
        .driver(Drivers.THIS)
        .build();
  }

  private QueryHistory historyOf(Run only) {
    return QueryHistory.of(query, job, tables, singletonList(only));
  }
}
