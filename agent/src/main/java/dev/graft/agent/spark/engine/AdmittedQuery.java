package dev.graft.agent.spark.engine;

import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.PlanDescriber;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.config.Settings;
import dev.graft.engine.Candidate;
import dev.graft.engine.CandidateGenerator;
import dev.graft.engine.EngineKeys;
import dev.graft.engine.cost.CostKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  SparkPlan plan(Candidate candidate) {
    return plans.computeIfAbsent(candidate, this::prepare);
  }

  Operator describe(Candidate candidate) {
    return PlanDescriber.describe(plan(candidate), settings.get(CostKeys.DEFAULT_ROW_COUNT));
  }

  /**
   * Whether a built-in candidate would replace any operator. A user's is taken to have an effect.
   */
  boolean changesPlan(Candidate candidate) {
    return CandidateGenerator.previewOf(candidate)
        .map(preview -> !operatorNames(preview).equals(operatorNames(Candidate.COMET)))
        .orElse(true);
  }

  /** Without sorts, which a candidate may keep even if it replaces nothing. */
  private List<String> operatorNames(Candidate candidate) {
    return describe(candidate).flatten().stream()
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
