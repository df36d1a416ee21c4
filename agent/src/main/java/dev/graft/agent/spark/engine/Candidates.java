package dev.graft.agent.spark.engine;

import static java.util.Collections.emptyList;

import dev.graft.engine.history.CometExclusion;

import dev.graft.agent.spark.history.HistoryAdvisor;
import dev.graft.agent.spark.plan.DescribedPlan;
import dev.graft.agent.spark.tuning.CometSwitches;
import dev.graft.agent.spark.tuning.HashJoinVeto;
import dev.graft.agent.spark.veto.ClusterMemory;
import dev.graft.agent.spark.veto.VetoRules;
import dev.graft.agent.support.Log;
import dev.graft.engine.Candidate;
import dev.graft.engine.CandidateGenerator;
import dev.graft.engine.EngineKeys;
import dev.graft.engine.FailureVeto;
import dev.graft.engine.Veto;
import dev.graft.engine.VetoRule;
import dev.graft.engine.history.HistoryKeys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The candidates of one query, and all the rules that may veto them. */
final class Candidates {
  final List<Candidate> offered = new ArrayList<>();

  /** EXPLAIN gives the first veto as the reason for the decision. */
  final List<VetoRule> rules = new ArrayList<>();

    Candidates(AdmittedQuery query, DescribedPlan stock, QueryRecord record, Optional<FailureVeto> failure, Log log) {
    Optional<HistoryAdvisor> history = record.stored;
    failure.ifPresent(rules::add);
    rules.add(new PlanningVeto(query, log));
    // A wrong answer is worse than another choice among the right ones.
    boolean differs = failure.filter(veto -> veto.kind() == Veto.Kind.DIFFERENCE).isPresent();
    for (VetoRule rule : query.vetoRules(failure.isPresent())) {
      rules.add(differs ? rule.except(Veto.Kind::isAboutOpenResult) : rule);
    }
    // A query that has failed on Spark fails there again, which is better than wrong rows.
    rules.addAll(differs ? emptyList() : record.rules(history.isPresent() && !failure.isPresent()));
    if (failure.isPresent()) {
      Collections.addAll(offered, Candidate.COMET, Candidate.SPARK);
      return;
    }
    CandidateGenerator generator = new CandidateGenerator(query.settings);
    offered.addAll(generator.engines(stock.root));
if (query.settings.isSet(HistoryKeys.DIRECTORY) && !history.isPresent()) {
      rules.add(
          VetoRule.allowingOnlyStock(
              Veto.Kind.UNREADABLE_HISTORY,
              Optional.of("the history, which may exclude it, cannot be read")));
    }
    if (query.settings.get(EngineKeys.TUNING)) {
      CometSwitches switches = switchesOf(query, stock, generator);
      VetoRule hazards = switches.hazards();
      rules.add(hazards);
      offered.addAll(CandidateGenerator.combine(switches.promising(query.settings), hazards));
    } else if (history.isPresent()) {
      
CometSwitches switches = switchesOf(query, stock, generator);
      rules.add(switches.hazards());
      offered.addAll(switches.trials(query.settings));
    }
    if (history.isPresent()) {
      offered.addAll(generator.configured());
    }
  }

  private static CometSwitches switchesOf(
      AdmittedQuery query, DescribedPlan stock, CandidateGenerator generator) {
    return new CometSwitches(
        stock,
        query.comet.version,
        key -> query.session.conf().contains(key) || generator.isReplaced(key));
  }
}
