package dev.graft.agent.spark.engine;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;

import dev.graft.agent.spark.FailureClassifier;
import dev.graft.agent.spark.RunningExecutions;
import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.SparkSessions;
import dev.graft.agent.spark.definedness.OpenParts;
import dev.graft.agent.spark.definedness.ResultUse;
import dev.graft.agent.spark.history.RecordedRun;
import dev.graft.agent.spark.retry.Attempt;
import dev.graft.agent.spark.sink.Sink;
import dev.graft.agent.spark.verification.QueryVerifier;
import dev.graft.agent.support.CallOutcome;
import dev.graft.agent.support.GraftException;
import dev.graft.agent.support.Log;
import dev.graft.engine.Candidate;
import dev.graft.engine.EngineKeys;
import dev.graft.engine.EngineMode;
import dev.graft.engine.FailedAttempt;
import dev.graft.engine.Failure;
import dev.graft.engine.Feature;
import dev.graft.engine.cardinality.MeasuredSizes;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.decision.Decision;
import dev.graft.engine.history.Verification;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.apache.spark.SparkException;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveExecutionContext;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/**
 * Owns the state of one {@code QueryExecution}, and applies its decisions. It must not keep the
 * query alive, so each call brings it along.
 *
 * <p>A query is decided as it is first prepared. Before it runs, it is verified if that is due, and
 * binds what it leaves open. A difference, a failure, a lost binding or a late {@code cache()}
 * changes the inputs, and it is decided again.
 */
final class QueryLifecycle {
  final Preparations preparations = new Preparations();

  private final Application application;
  private volatile @Nullable Choice choice;

  /**
   * The candidate of the query whose step this is, or that Graft's own query is for. It is then not
   * decided, recorded, retried or verified.
   */
  private volatile @Nullable Candidate followed;

  private volatile Optional<ResultUse> use = Optional.empty();
  private volatile List<FailedAttempt> planningFailure = emptyList();

  /** What a comparison has just measured. */
  private volatile MeasuredSizes currentSizes = MeasuredSizes.NONE;

  /**
   * Whether an action has begun, which a decision that comes only now must still be able to stop.
   */
  private volatile boolean isAskedFor;

  /** Whether its plan has failed or been refused, so that a later action needs a new decision. */
  private final AtomicBoolean isStale = new AtomicBoolean();

  /** Whether its plan has run. A second action finds the shuffles done, and so is not recorded. */
  private final AtomicBoolean hasRun = new AtomicBoolean();

  /** The actions that have read its rows or are doing so. Those that failed do not count. */
  private final AtomicInteger readers = new AtomicInteger();

  private final AtomicReference<OpenParts> bound = new AtomicReference<>(OpenParts.NONE);
  private final AtomicLong planningNanos = new AtomicLong();

  QueryLifecycle(Application application) {
    this.application = application;
  }

  void follow(Candidate candidate) {
    followed = candidate;
  }

  Optional<Choice> choice() {
    return Optional.ofNullable(choice);
  }

  Preparation beginPreparation(AdaptiveExecutionContext context) {
    Optional<Candidate> known = preparations.candidateOf(context);
    if (known.isPresent()) {
      return new Preparation(application.scope, known.get(), UnaryOperator.identity());
    }
    RunningExecutions.around(context.qe())
        .map(outer -> application.queries.find(outer).flatMap(QueryLifecycle::candidateOfSteps))
        .filter(Optional::isPresent)
        .findFirst()
        .filter(any -> followed == null)
        .ifPresent(outer -> follow(outer.get()));
    Optional<AdmittedQuery> admitted =
        followed == null ? application.admission.admit(context.qe()) : Optional.empty();
    admitted.ifPresent(application::history);
    Candidate candidate =
        admitted
            .map(AdmittedQuery::defaultCandidate)
            .orElse(followed == null ? Candidate.COMET : followed);
    preparations.register(context, candidate);
    long startedAt = System.nanoTime();
    return new Preparation(
        application.scope,
        candidate,
        prepared ->
            admitted.map(query -> decideFirst(query, prepared, startedAt)).orElse(prepared));
  }

  /** An action or EXPLAIN may have planned the query before anything said how it would be used. */
  void setUse(QueryExecution query, ResultUse newUse) {
    if (use.equals(Optional.of(newUse))) {
      return;
    }
    use = Optional.of(newUse);
    readers.incrementAndGet();
    if (preparations.isEmpty()) {
      return;
    }
    QueryExecutions.waitForPlan(query);
    // A pin stands. Deciding again then only serves to warn of a hash that a checkpoint hands on.
    if (choice()
        .map(known -> known.decision)
        .filter(
            decision ->
                !decision.candidate().isStock()
                    && (!decision.mode().pins() || newUse != ResultUse.RDD))
        .isPresent()) {
      decideAgain(query);
    }
  }

  /**
   * Returns the exception of a query that is refused, or that has been cancelled during or between
   * its runs.
   */
  Optional<Throwable> beforeRun(QueryExecution query) {
    try {
      if (isStale.getAndSet(false)) {
        decideAgain(query);
      }
      if (choice == null && followed == null && application.admission.isVerifying(query)) {
        QueryExecutions.waitForPlan(query);
      }
      // The next candidate may need a verdict too.
      Set<Candidate> checked = new HashSet<>();
      boolean isDecided = true;
      while (isDecided
          && choice()
              .filter(known -> isRejected(query, known, checked) || !bind(known))
              .isPresent()) {
        isDecided = decideAgain(query);
      }
    } catch (Throwable e) {
      if (!FailureClassifier.of(e).isPresent()) {
        return Optional.of(e);
      }
      application.log.exception(QueryVerifier.FAILED, e);
    }
    isAskedFor = true;
    Optional<Throwable> refusal = refusal();
    return refusal.isPresent() ? refusal : application.cancellations.missed();
  }

  void started(QueryExecution query, SparkListenerSQLExecutionStart event) {
    Optional<Choice> own = choice().filter(known -> !known.decision.refusal().isPresent());
    Candidate candidate = own.map(known -> known.decision.candidate()).orElse(followed);
    if (candidate == null) {
      return;
    }
    Execution execution =
        new Execution(event.executionId(), query.sparkPlan().sparkContext(), candidate, own);
    application.queries.add(execution);
    execution.applySettings();
    own.ifPresent(
        known -> {
          readers.incrementAndGet();
          application.queryLog.started(execution.id, known);
          if (known.decision.mayRetry()) {
            execution.attempt =
                Optional.of(
                    new Attempt(
                        execution.id,
                        query.executedPlan(),
                        known.features.contains(Feature.RETRY_OF_WRITES)));
          }
          if (!hasRun.getAndSet(true)) {
            record(
                () ->
                    execution.run =
                        Optional.of(
                            RecordedRun.start(
                                query,
                                known.record,
                                known.decision,
                                known.details,
                                planningNanos.get() / 1e6,
                                event)));
          }
        });
  }

  void ended(Execution execution, SparkListenerSQLExecutionEnd event) {
    execution.run.ifPresent(run -> record(() -> run.end(event)));
    if (!execution.choice.isPresent() || event.executionFailure().isEmpty()) {
      return;
    }
    if (readers.decrementAndGet() == 0) {
      application.bindings.release(bound.getAndSet(OpenParts.NONE));
    }
    Decision decision = execution.choice.get().decision;
    FailureClassifier.of(event.executionFailure().get())
        .ifPresent(
            failure -> {
              application.queryLog.failed();
              boolean isRetried =
                  execution
                      .attempt
                      .filter(attempt -> attempt.isWorthRepeating(execution.candidate, failure))
                      .filter(
                          attempt ->
                              retry(
                                  attempt,
                                  decision,
                                  FailedAttempt.of(execution.candidate, failure),
                                  event))
                      .isPresent();
              isStale.set(!isRetried && decision.mode() == EngineMode.CHOOSE);
            });
  }

  /** Takes what Spark's own preparation has come to. */
  private CallOutcome decideFirst(AdmittedQuery query, CallOutcome prepared, long startedAt) {
    try {
      Throwable thrown = prepared.thrown;
      // Planning again runs nothing twice, so it needs no more than the optimizer.
      planningFailure =
          thrown == null || query.settings.get(EngineKeys.MODE) != EngineMode.CHOOSE
              ? emptyList()
              : FailureClassifier.of(thrown)
                  .filter(Failure::mayDependOnEngine)
                  .map(failure -> singletonList(FailedAttempt.of(Candidate.COMET, failure)))
                  .orElse(emptyList());
      QueryPlanner planner = plannerOf(query);
      if (thrown == null) {
        planner.setPlan(query.defaultCandidate(), (SparkPlan) requireNonNull(prepared.result));
      } else {
        CallOutcome onSpark =
            planningFailure.isEmpty()
                ? prepared
                : CallOutcome.ofRetry(() -> planner.plan(Candidate.SPARK), thrown);
        if (onSpark.thrown != null) {
          return onSpark;
        }
      }
      Choice next;
      long start = System.nanoTime();
      do {
        next = select(planner, planningFailure);
      } while (isAskedFor && !next.decision.isDeadEnd() && !bind(next));
      if (thrown != null
          && !announceRetry("query " + query.execution.id(), next.decision, startedAt)) {
        return prepared;
      }
      SparkPlan plan = apply(planner, next, start);
      Optional<Throwable> refusal = isAskedFor ? refusal() : Optional.empty();
      return refusal.map(error -> new CallOutcome(null, error)).orElse(new CallOutcome(plan, null));
    } catch (Throwable e) {
      application.log.exception(QueryAdmission.FAILED, e);
      return prepared;
    }
  }

  /** Gives the query a new choice and its plan. Returns false if it has to keep the old ones. */
  private boolean decideAgain(QueryExecution query) {
    try {
      QueryExecutions.setPlan(
          query,
          SparkSessions.withActive(
              query,
              () -> {
                long start = System.nanoTime();
                QueryPlanner planner =
                    application.admission.admit(query).map(this::plannerOf).orElse(null);
                if (planner != null) {
                  return apply(planner, select(planner, planningFailure), start);
                }
                choice = null;
                return QueryExecutions.prepare(
                    query.sparkPlan(), SparkMethod.PREPARATIONS.call(query));
              }));
      return true;
    } catch (Throwable e) {
      application.log.exception(
          "graft could not plan a query again, so it keeps its earlier plan", e);
      return false;
    }
  }

  /** Gives the query the plan for another attempt, if it is to have one. */
  private boolean retry(
      Attempt attempt, Decision first, FailedAttempt failed, SparkListenerSQLExecutionEnd event) {
    QueryExecution query = event.qe();
    String action = ScalaReflection.optional(event.executionName()).orElse("unnamed");
    String name = "SQL execution " + event.executionId() + " (" + action + ")";
    Sink sink = attempt.sink(query, action);
    Optional<String> unsafe = sink.reasonNotToRetry();
    unsafe.ifPresent(reason -> application.queryLog.doesNotRetry(name, failed, reason));
    QueryPlanner planner =
        unsafe.isPresent()
            ? null
            : application.admission.admit(query).map(this::plannerOf).orElse(null);
    if (planner == null) {
      return false;
    }
    List<FailedAttempt> attempts = new ArrayList<>(first.failedAttempts());
    attempts.add(failed);
    Choice next = select(planner, attempts);
    try {
      if (!next.decision.isDeadEnd()) {
        attempt.cleanUp(sink);
      }
      if (application.cancellations.isCancelled()) {
        throw new GraftException("it has been cancelled");
      }
      if (!announceRetry(name, next.decision, attempt.startedAt)) {
        return false;
      }
      QueryExecutions.setPlan(query, apply(planner, next, System.nanoTime()));
    } catch (Exception e) {
      application.log.exception("graft does not retry " + name, e);
      return false;
    }
    application.secondAttempts.expectAfter(event);
    return true;
  }

  /** Returns whether the decision that follows a failure is worth running. */
  private boolean announceRetry(String name, Decision decision, long startedAt) {
    FailedAttempt failed = decision.failedAttempts().get(decision.failedAttempts().size() - 1);
    if (decision.isDeadEnd()) {
      application.queryLog.doesNotRetry(name, failed, decision);
    } else {
      application.queryLog.retries(name, decision, failed, startedAt);
    }
    return !decision.isDeadEnd();
  }

  /** Whether its candidate was due for a comparison, and may now have to make way for another. */
  private boolean isRejected(QueryExecution query, Choice due, Set<Candidate> checked) {
    Candidate candidate = due.decision.candidate();
    QueryPlanner planner =
        due.decision.needsVerification() && checked.add(candidate)
            ? application.admission.admit(query).map(this::plannerOf).orElse(null)
            : null;
    if (planner == null) {
      return false;
    }
    String name = "query " + due.record.fingerprint(query);
    DigestExecution runner = new DigestExecution(planner, name, use, application.queries);
    Verification verdict =
        application.verifier.verify(
            query, candidate, runner, () -> due.record.fingerprinter.verdictKey(query));
    due.record.save(query, verdict);
    application.queryLog.verified(name, candidate, verdict);
    currentSizes = runner.sizes;
    choice = due.withVerdict(verdict);
    return due.decision.mode() == EngineMode.CHOOSE
        && (verdict.differs() || due.record.hasDiffered());
  }

  /** It fails if another action has bound the same rows since the choice was made. */
  private boolean bind(Choice known) {
    if (known.decision.refusal().isPresent() || known.openParts.equals(bound.get())) {
      return true;
    }
    boolean isBound =
        application.bindings.bind(known.openParts, known.bindings, known.decision.candidate());
    if (isBound) {
      bound.set(known.openParts);
    }
    return isBound;
  }

  private Choice select(QueryPlanner planner, List<FailedAttempt> failed) {
    return application.selector.select(planner, use, failed, currentSizes);
  }

  /** Makes the choice the query's own, and returns its plan. If this throws, the old one stands. */
  private SparkPlan apply(QueryPlanner planner, Choice next, long startedAt) {
    SparkPlan plan = planner.plan(next.decision.candidate());
    long nanos = System.nanoTime() - startedAt;
    application.queryLog.decided(planner.query, next.decision, nanos);
    planningNanos.addAndGet(nanos);
    hasRun.set(false);
    choice = next;
    return plan;
  }

  private Optional<Throwable> refusal() {
    Optional<String> reason = choice().flatMap(known -> known.decision.refusal());
    reason.ifPresent(any -> isStale.set(true));
    return reason.map(SparkException::new);
  }

  /** A recursive query runs others as its steps, and they take its candidate. */
  private Optional<Candidate> candidateOfSteps() {
    return followed != null
        ? Optional.of(followed)
        : choice()
            .map(known -> known.decision)
            .filter(decision -> Operators.isRecursive(decision.estimate().plan()))
            .map(Decision::candidate);
  }

  private QueryPlanner plannerOf(AdmittedQuery query) {
    return new QueryPlanner(query, preparations, planningFailure.isEmpty());
  }

  private void record(Runnable step) {
    try {
      step.run();
    } catch (Throwable e) {
      application.log.about(Log.Topic.HISTORY).exception("graft could not measure a run", e);
    }
  }
}
