package dev.graft.agent.spark.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.graft.agent.estimator.Estimators;
import dev.graft.agent.spark.Executions;
import dev.graft.agent.spark.history.Fingerprinter;
import dev.graft.agent.spark.history.HistoryAdvisor;
import dev.graft.agent.spark.history.HistoryManager;
import dev.graft.agent.spark.veto.ClusterMemory;
import dev.graft.agent.spark.veto.VetoRules;
import dev.graft.agent.support.Log;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.config.Settings;
import dev.graft.engine.Advisor;
import dev.graft.engine.Candidate;
import dev.graft.engine.CandidateGenerator;
import dev.graft.engine.Decision;
import dev.graft.engine.EngineKeys;
import dev.graft.engine.EngineMode;
import dev.graft.engine.Explanation;
import dev.graft.engine.FailureVeto;
import dev.graft.engine.HashJoinVeto;
import dev.graft.engine.PlanEstimate;
import dev.graft.engine.Veto;
import dev.graft.engine.VetoRule;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.cost.CostModel;
import dev.graft.engine.history.HistoryKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Takes a query from its plan to its estimate, candidates, vetoes and decision, and reports that.
 */
final class EngineSelector {
  private final HistoryManager histories;
  private final EngineScope scope;
  private final Log log;
  private final EngineMetrics metrics;
  private final Estimators estimators;

  EngineSelector(HistoryManager histories, EngineScope scope, EngineMetrics metrics, Log log) {
    this.metrics = metrics;
    this.histories = histories;
    this.scope = scope;
    this.log = log;
    this.estimators = new Estimators(metrics.estimatorFailures::inc, log);
  }

  /** Returns the plan to run. If this throws, the query's choice is as it was. */
  SparkPlan select(AdmittedQuery query) {
    long start = System.nanoTime();
    SparkPlan plan = apply(query, decide(query));
    metrics.decisionMicroseconds.inc(NANOSECONDS.toMicros(System.nanoTime() - start));
    return plan;
  }

  /** Reports a decision, makes it the query's own, and returns its plan. */
  SparkPlan apply(AdmittedQuery query, Decision decision) {
    metrics.register(log);
    SparkPlan plan = query.plan(decision.candidate());
    Explanation explanation = new Explanation(decision);
    DecisionSummary choice = DecisionSummary.of(decision, explanation.summary(), query.retries());
    warnOfOverriddenVetoes(decision);
    if (query.settings.get(EngineKeys.LOG_DECISIONS)) {
      log.info("graft query " + query.execution.id() + "\n" + explanation.details());
    }
    metrics.decisions.inc();
    metrics.fallbacks.inc(decision.candidate().equals(Candidate.SPARK) ? 1 : 0);
    query.state.setChoice(choice);
    return plan;
  }

  private PlanEstimate estimate(AdmittedQuery query) {
    Settings settings = query.settings;
    Operator comet =
        query.describe(query.stockPlan().isPresent() ? Candidate.COMET : Candidate.SPARK);
    Estimate builtIn = new CostModel(settings).estimate(comet);
    double threshold = settings.get(EngineKeys.THRESHOLD);
    return settings
        .find(EngineKeys.ESTIMATOR)
        .filter(any -> !settings.get(EngineKeys.MODE).pins())
        .map(estimators::named)
        .flatMap(
            external ->
                external
                    .estimate(
                        () -> query.describe(Candidate.SPARK),
                        comet,
                        builtIn,
                        settings.get(EngineKeys.ESTIMATOR_DEADLINE))
                    .map(own -> PlanEstimate.of(comet, own, external.name(), threshold)))
        .orElseGet(() -> PlanEstimate.of(comet, builtIn, "built in", threshold));
  }

  Decision decide(AdmittedQuery query) {
    PlanEstimate estimate = estimate(query);
    Fingerprinter fingerprinter = new Fingerprinter(estimate.plan(), query.comet.version);
    boolean hasDirectory = query.settings.isSet(HistoryKeys.DIRECTORY);
    Optional<HistoryAdvisor> history =
        hasDirectory
            ? histories.consult(query.execution, estimate, query.settings, fingerprinter)
            : Optional.empty();
    Optional<FailureVeto> failure = query.vetoOfFailedAttempt(fingerprinter);
    if (!failure.isPresent() && Operators.hasComet(estimate.plan())) {
      failure =
          hasDirectory
              ? history.flatMap(HistoryAdvisor::cometVeto)
              : histories.failures().cometVeto(query.execution, fingerprinter);
    }

    List<VetoRule> rules = new ArrayList<>();
    failure.ifPresent(rules::add);
    rules.add(new PlanningVeto(query, log));
    rules.addAll(
        VetoRules.of(
            query.execution,
            query.state.use(),
            query::plan,
            query.stockPlan(),
            failure.isPresent(),
            query.session));
    EngineMode mode = query.settings.get(EngineKeys.MODE);
    CandidateGenerator generator =
        new CandidateGenerator(query.settings, query.comet.version, query.session.conf()::contains);

    Decision decision;
    if (failure.isPresent()) {
      decision =
          Decision.make(
              mode,
              estimate,
              Arrays.asList(Candidate.COMET, Candidate.SPARK),
              rules,
              failure.get());
      history.ifPresent(known -> known.expectRun(decision));
    } else if (history.isPresent()) {
      rules.add(
          new HashJoinVeto(
              estimate.plan(),
              history.get().peakBytes(estimate.plan()),
              ClusterMemory.offHeapPerTask(query.execution.sparkPlan().sparkContext())));
      List<Candidate> candidates = generator.all(estimate.plan());
      decision =
          decideByHistory(
              query,
              history.get(),
              advisor -> Decision.make(mode, estimate, candidates, rules, advisor));
    } else {
      if (hasDirectory) {
        rules.add(
            VetoRule.allowingOnlyStock(
                Veto.Kind.UNREADABLE_HISTORY,
                Optional.of("the history, which may exclude it, cannot be read")));
      }
      decision = Decision.make(mode, estimate, generator.engines(estimate.plan()), rules, estimate);
    }
    if (!hasDirectory) {
      histories.failures().expectRun(query.execution, fingerprinter, decision);
    }
    return decision;
  }

  /**
   * A trial must be on record before it runs. One that is planned inside its execution is reserved
   * here, and one that is planned ahead when its execution begins. Any other plan may run unseen,
   * and so is never a trial.
   */
  private Decision decideByHistory(
      AdmittedQuery query, HistoryAdvisor history, Function<Advisor, Decision> decide) {
    boolean isExecuting =
        Executions.current(query.execution).filter(query.execution::equals).isPresent();
    boolean mayTry =
        query.settings.get(EngineKeys.MODE) == EngineMode.CHOOSE
            && query.state.allowsTrial()
            && (isExecuting || scope.isPlanningAhead());
    Decision decision =
        decide.apply(mayTry ? history.withTrials(query::changesPlan) : history.withoutTrials());
    history.expectRun(decision);
    if (isExecuting && !histories.reserveIfTrial(query.execution)) {
      decision = decide.apply(history.withoutTrials());
      history.expectRun(decision);
    }
    return decision;
  }

  /** A mode is the user's own decision, so it draws a warning only where rows would be lost. */
  private void warnOfOverriddenVetoes(Decision decision) {
    for (Veto veto : decision.overriddenVetoes()) {
      if (decision.mode() == EngineMode.CHOOSE) {
        log.about(Log.Topic.VETOES)
            .warnOnce(
                "graft has vetoed every candidate of a query, so it runs as it would without Graft: "
                    + veto);
      } else if (veto.kind() == Veto.Kind.WIDE_DECIMAL_HASH) {
        log.about(Log.Topic.VETOES)
            .warnOnce(
                "graft follows " + EngineKeys.MODE.key() + ", so a join may lose rows: " + veto);
      }
    }
  }
}
