package dev.graft.agent.spark.engine;

import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.history.Fingerprinter;
import dev.graft.agent.spark.plan.DescribedPlan;
import dev.graft.agent.spark.plan.PlanDescriber;
import dev.graft.agent.spark.tuning.CometSwitches;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.config.Settings;
import dev.graft.engine.Candidate;
import dev.graft.engine.EngineKeys;
import dev.graft.engine.EngineMode;
import dev.graft.engine.Failure;
import dev.graft.engine.FailureVeto;
import dev.graft.engine.cost.CostKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SessionState;

/** A query that the optimizer takes, with its plan under each candidate that has been asked for. */
final class AdmittedQuery {
  final QueryExecution execution;
  final QueryState state;
  final SessionState session;
  final Settings settings;
  final LoadedComet comet;

  private final Map<Candidate, SparkPlan> plans = new HashMap<>();

  /** What the query has just failed on, and how, if it is being decided for a second attempt. */
  private Candidate failedOn = Candidate.COMET;

  private Optional<Failure> failure = Optional.empty();
  private boolean hasStockPlan = true;

  AdmittedQuery(
      QueryExecution execution,
      QueryState state,
      SessionState session,
      Settings settings,
      LoadedComet comet) {
    this.execution = execution;
    this.state = state;
    this.session = session;
    this.settings = settings;
    this.comet = comet;
  }

  /** What Spark's own preparation is for, and what runs if the decision fails. */
  Candidate defaultCandidate() {
    return Candidate.plain(settings.get(EngineKeys.MODE).defaultEngine());
  }

  void setDefaultPlan(SparkPlan prepared) {
    plans.put(defaultCandidate(), prepared);
  }

  /** Whether Graft may answer a failure with another candidate. */
  boolean retries() {
    return settings.get(EngineKeys.RETRY) && settings.get(EngineKeys.MODE) == EngineMode.CHOOSE;
  }

  void setFailed(Candidate candidate, Failure how) {
    failedOn = candidate;
    failure = Optional.of(how);
  }

  void setFailedInPlanning(Failure how) {
    setFailed(Candidate.COMET, how);
    hasStockPlan = false;
  }

  Optional<FailureVeto> vetoOfFailedAttempt(Fingerprinter fingerprinter) {
    return failure.map(
        how ->
            FailureVeto.ofAttempt(failedOn, how, fingerprinter.fingerprint(execution).toString()));
  }

  String failureDescription() {
    return "failed on "
        + failedOn.displayName()
        + " "
        + failure.map(Failure::description).orElse("");
  }

  /** It is empty if Comet cannot plan the query. */
  Optional<SparkPlan> stockPlan() {
    return hasStockPlan ? Optional.of(plan(Candidate.COMET)) : Optional.empty();
  }

  SparkPlan plan(Candidate candidate) {
    return plans.computeIfAbsent(candidate, this::prepare);
  }

  DescribedPlan describe(Candidate candidate) {
    return PlanDescriber.describe(plan(candidate), settings.get(CostKeys.DEFAULT_ROW_COUNT));
  }

  /**
   * Whether a built-in candidate would replace any operator. A user's is taken to have an effect.
   */
  boolean changesPlan(Candidate candidate) {
    return CometSwitches.previewOf(candidate)
        .map(preview -> !operatorNames(preview).equals(operatorNames(Candidate.COMET)))
        .orElse(true);
  }

  /** Without sorts, which a candidate may keep even if it replaces nothing. */
  private List<String> operatorNames(Candidate candidate) {
    return describe(candidate).operators.stream()
        .filter(each -> each.kind() != OperatorKind.SORT)
        .map(Operator::name)
        .collect(toList());
  }

  private SparkPlan prepare(Candidate candidate) {
    Object rules = SparkMethod.PREPARATIONS.call(execution);
    state.register(QueryExecutions.contextOf(rules).get(), candidate);
    return QueryExecutions.prepare(execution, rules);
  }
}
