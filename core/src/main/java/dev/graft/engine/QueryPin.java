package dev.graft.engine;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/**
 * Recommends the candidate that an operator has pinned for one query, unless a veto has removed it.
 */
public final class QueryPin implements Advisor {
  private final String name;
  private final String fingerprint;
  private final Advisor otherwise;

  public QueryPin(String name, String fingerprint, Advisor otherwise) {
    this.name = name;
    this.fingerprint = fingerprint;
    this.otherwise = otherwise;
  }

  /** Switches may come in any order, and a user's candidate without the hash of its settings. */
  public static boolean matches(String name, Candidate candidate) {
    return candidate.name().startsWith(name + "@")
        || new HashSet<>(Candidate.switchesOf(name))
            .equals(new HashSet<>(Candidate.switchesOf(candidate.name())));
  }

  @Override
  public Recommendation recommend(List<Candidate> allowed) {
    Optional<Candidate> pinned =
        allowed.stream().filter(candidate -> matches(name, candidate)).findFirst();
    if (pinned.isPresent()) {
      return Recommendation.of(
          pinned.get(), DecisionBasis.QUERY_PIN, "pinned to " + name, fingerprint);
    }
    Recommendation other = otherwise.recommend(allowed);
    return Recommendation.of(
        other.candidate(),
        other.basis(),
        other.evidence()
            + "; the pin to "
            + name
            + " does not hold, because that candidate is vetoed or does not apply",
        fingerprint);
  }
}
