package dev.graft.agent.spark.engine;

import dev.graft.agent.support.Log;
import dev.graft.engine.Candidate;
import dev.graft.engine.Veto;
import dev.graft.engine.VetoRule;
import java.util.Optional;

/** Vetoes a candidate whose settings Comet rejects, or under which planning throws. */
final class PlanningVeto implements VetoRule {
  private final AdmittedQuery query;
  private final Log log;

  PlanningVeto(AdmittedQuery query, Log log) {
    this.query = query;
    this.log = log;
  }

  @Override
  public boolean isExpensive() {
    return true;
  }

  @Override
  public Optional<Veto> check(Candidate candidate) {
    try {
      query.comet.checkSettings(candidate);
      query.plan(candidate);
      return Optional.empty();
    } catch (Throwable e) {
      log.exception("graft leaves out the candidate " + candidate.name(), e);
      return Optional.of(
          Veto.of(candidate, Veto.Kind.UNSUPPORTED, "the query cannot be planned for it"));
    }
  }
}
