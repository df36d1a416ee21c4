package dev.graft.agent.spark.engine;

import dev.graft.agent.spark.definedness.OpenParts;
import dev.graft.agent.spark.history.QueryRecord;
import dev.graft.agent.spark.history.RunDetails;
import dev.graft.engine.Binding;
import dev.graft.engine.Feature;
import dev.graft.engine.decision.Decision;
import dev.graft.engine.history.Verification;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A decision, with what running it needs. It holds nothing that keeps the query alive. */
final class Choice {
  final Decision decision;
  final QueryRecord record;

  /** It is empty unless the record is from a directory. */
  final Optional<RunDetails> details;

  final OpenParts openParts;

  /** Those that it was decided on. */
  final List<Binding> bindings;

  final Set<Feature> features;

  Choice(
      Decision decision,
      QueryRecord record,
      Optional<RunDetails> details,
      OpenParts openParts,
      List<Binding> bindings,
      Set<Feature> features) {
    this.decision = decision;
    this.record = record;
    this.details = details;
    this.openParts = openParts;
    this.bindings = bindings;
    this.features = features;
  }

  Choice withVerdict(Verification verdict) {
    return new Choice(
        decision.withVerdict(verdict), record, details, openParts, bindings, features);
  }
}
