package dev.graft.agent.spark.history;

import dev.graft.api.Operator;
import dev.graft.config.Settings;
import dev.graft.engine.Advisor;
import dev.graft.engine.Candidate;
import dev.graft.engine.Decision;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.FailureVeto;
import dev.graft.engine.PlanEstimate;
import dev.graft.engine.Recommendation;
import dev.graft.engine.VetoRule;
import dev.graft.engine.history.CometExclusion;
import dev.graft.engine.history.LearningPolicy;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.execution.QueryExecution;

/** Recommends a candidate for one query by its earlier runs, and has the next run recorded. */
public final class HistoryAdvisor {
  private final ApplicationHistory application;
  private final QueryExecution query;
  private final Set<String> tables;
  private final QueryHistory history;
  private final boolean isCurrent;
  private final LearningPolicy policy;

  private HistoryAdvisor(
      ApplicationHistory application,
      QueryExecution query,
      Set<String> tables,
      QueryHistory history,
      boolean isCurrent,
      LearningPolicy policy) {
    this.application = application;
    this.query = query;
    this.tables = tables;
    this.history = history;
    this.isCurrent = isCurrent;
    this.policy = policy;
  }

  static Optional<HistoryAdvisor> open(
      ApplicationHistory application,
      QueryExecution query,
      PlanEstimate estimate,
      Settings settings,
      Fingerprinter fingerprinter) {
    PlanHasher hasher = fingerprinter.hash(query);
    QueryFingerprint fingerprint = fingerprinter.fingerprint(hasher);
    Optional<QueryHistory> current = application.store.read(fingerprint);
    return (current.isPresent() ? current : application.store.lastKnown(fingerprint))
        .map(stored -> stored.asOf(System.currentTimeMillis(), Drivers::isGone))
        .map(
            history ->
                new HistoryAdvisor(
                    application,
                    query,
                    hasher.tables,
                    history,
                    current.isPresent(),
                    new LearningPolicy(
                        history, estimate.estimate().speedup(), estimate.threshold(), settings)));
  }

  /** The most memory that a task's input has taken, scaled to the input of the given plan. */
  public double peakBytes(Operator plan) {
    return history.peakBytesAt(Run.inputBytesOf(plan));
  }

  public Optional<FailureVeto> cometVeto() {
    return CometExclusion.of(history);
  }

  /** For a choice that the policy does not make, which must still keep to its exclusions. */
  public VetoRule exclusions() {
    return CometExclusion.ofOtherCandidates(history);
  }

  /** Recommends the best candidate known. */
  public Advisor withoutTrials() {
    return policy::settle;
  }

  /** Also recommends a trial that is due, if the candidate would change the plan at all. */
  public Advisor withTrials(Predicate<Candidate> changesPlan) {
    if (!isCurrent) {
      return withoutTrials();
    }
    return allowed -> {
      List<Candidate> left = new ArrayList<>(allowed);
      Recommendation next = policy.explore(left, application.isCold());
      while (next.basis() == DecisionBasis.TRIAL && !changesPlan.test(next.candidate())) {
        left.remove(next.candidate());
        next = policy.explore(left, application.isCold());
      }
      return next;
    };
  }

  /** Has the run of this decision recorded, if the query runs. */
  public void expectRun(Decision decision) {
    application.expect(query, new PendingRun(application.store, history, tables, decision));
  }
}
