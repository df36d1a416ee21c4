package dev.graft.engine;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import com.google.auto.value.AutoValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The candidate that runs one query, and why. */
@AutoValue
public abstract class Decision {
  Decision() {}

  /**
   * The one path to a decision. Vetoes remove candidates, and the advisor picks among the rest. If
   * none is left, the query runs on stock Comet.
   */
  public static Decision make(
      EngineMode mode,
      PlanEstimate estimate,
      List<Candidate> candidates,
      List<VetoRule> rules,
      Advisor advisor) {
    List<Candidate> allowed = new ArrayList<>();
    List<Veto> vetoes = new ArrayList<>();
    for (Candidate candidate : candidates) {
      List<Veto> found = check(candidate, rules, false).collect(toList());
      vetoes.addAll(found);
      if (found.isEmpty()) {
        allowed.add(candidate);
      }
    }
    while (!allowed.isEmpty()) {
      Recommendation best = advisor.recommend(allowed);
      // A pin overrides any veto, so an expensive check would be wasted.
      Optional<Veto> veto =
          mode.pins() ? Optional.empty() : check(best.candidate(), rules, true).findFirst();
      if (!veto.isPresent()) {
        return new AutoValue_Decision(mode, estimate, vetoes, best);
      }
      vetoes.add(veto.get());
      allowed.removeIf(best.candidate()::equals);
    }
    return new AutoValue_Decision(
        mode, estimate, vetoes, advisor.recommend(singletonList(Candidate.COMET)));
  }

  public abstract EngineMode mode();

  public abstract PlanEstimate estimate();

  public abstract List<Veto> vetoes();

  /** What would run if the mode left Graft free to choose. */
  abstract Recommendation recommendation();

  /** What runs. */
  public Candidate candidate() {
    return mode() == EngineMode.CHOOSE
        ? recommendation().candidate()
        : Candidate.plain(mode().defaultEngine());
  }

  public DecisionBasis basis() {
    if (mode() == EngineMode.CHOOSE) {
      return recommendation().basis();
    }
    return mode().pins() ? DecisionBasis.PIN : DecisionBasis.OBSERVE;
  }

  /** The query's name in the history that was consulted, or else empty. */
  public String fingerprint() {
    return recommendation().fingerprint();
  }

  /** The first veto against plain Spark. */
  public Optional<Veto> sparkVeto() {
    return vetoes().stream().filter(veto -> veto.candidate().equals(Candidate.SPARK)).findFirst();
  }

  /** The vetoes against what runs. There are some only under a pin, or if all were vetoed. */
  public List<Veto> overriddenVetoes() {
    return vetoes().stream().filter(veto -> veto.candidate().equals(candidate())).collect(toList());
  }

  private static Stream<Veto> check(Candidate candidate, List<VetoRule> rules, boolean expensive) {
    return VetoRule.checkAll(
        rules.stream().filter(rule -> rule.isExpensive() == expensive), candidate);
  }
}
