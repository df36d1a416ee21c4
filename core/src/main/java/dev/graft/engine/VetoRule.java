package dev.graft.engine;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks the candidates of one query for one kind of harm. */
public interface VetoRule {
  Optional<Veto> check(Candidate candidate);

  /** A rule that plans the query again or reads files checks only a candidate that would run. */
  default boolean isExpensive() {
    return false;
  }

  /** The same rule, without its vetoes of some kinds. */
  default VetoRule except(Predicate<Veto.Kind> lifted) {
    VetoRule whole = this;
    return new VetoRule() {
      @Override
      public Optional<Veto> check(Candidate candidate) {
        return whole.check(candidate).filter(veto -> !lifted.test(veto.kind()));
      }

      @Override
      public boolean isExpensive() {
        return whole.isExpensive();
      }
    };
  }

  /** Each rule is asked only when the stream gets to it. */
  static Stream<Veto> checkAll(Stream<VetoRule> rules, Candidate candidate) {
    return rules.map(rule -> rule.check(candidate)).filter(Optional::isPresent).map(Optional::get);
  }

  /** A rule that leaves only stock Comet if there is a reason. */
  static VetoRule allowingOnlyStock(Veto.Kind kind, Optional<String> reason) {
    return candidate ->
        reason.filter(any -> !candidate.isStock()).map(why -> Veto.of(candidate, kind, why));
  }
}
