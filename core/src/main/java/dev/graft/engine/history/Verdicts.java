package dev.graft.engine.history;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toList;

import dev.graft.engine.Candidate;
import dev.graft.engine.FailureVeto;
import dev.graft.engine.Veto;
import dev.graft.engine.VetoRule;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What a query's verifications say under today's settings. A difference vetoes its candidate. */
public final class Verdicts implements VetoRule {
  private static final int MAX_KEPT = 20;

  private final QueryHistory history;
  private final int settings;
  private final boolean isVerifying;

  /** Takes the checksum of the session's settings, and whether verification is on. */
  public Verdicts(QueryHistory history, int settings, boolean isVerifying) {
    this.history = history;
    this.settings = settings;
    this.isVerifying = isVerifying;
  }

  /** The verifications that a history keeps, oldest first. Differences are the last to go. */
  static List<Verification> latest(Collection<Verification> all) {
    Comparator<Verification> byTime =
        comparingLong(Verification::startedAt).thenComparing(Verification::candidate);
    return all.stream()
        .distinct()
        .sorted(comparing(Verdicts::differs).thenComparing(byTime).reversed())
        .limit(MAX_KEPT)
        .sorted(byTime)
        .collect(toList());
  }

  /**
   * The verification that counts. A difference under other settings stands unless a new check can
   * lift it.
   */
  public Optional<Verification> of(Candidate candidate) {
    return of(candidate.name());
  }

  private Optional<Verification> of(String candidate) {
    List<Verification> own =
        history.verifications().stream()
            .filter(each -> each.candidate().equals(candidate))
            .collect(toList());
    Optional<Verification> current =
        own.stream()
            .filter(each -> each.settings() == settings)
            .max(comparing(Verdicts::differs).thenComparingLong(Verification::startedAt));
    Optional<Verification> difference = own.stream().filter(Verdicts::differs).findAny();
    boolean isSettled = current.map(Verdicts::isConclusive).orElseGet(this::canBeChecked);
    return isSettled || !difference.isPresent() ? current : difference;
  }

  private boolean canBeChecked() {
    return isVerifying
        && history.verifications().stream()
            .filter(each -> each.settings() == settings)
            .allMatch(Verdicts::isConclusive);
  }

  /** Whether any candidate has differed, under any settings. */
  public boolean hasDifference() {
    return history.verifications().stream().anyMatch(Verdicts::differs);
  }

  /** More switches are not expected to mend a difference. */
  @Override
  public Optional<Veto> check(Candidate candidate) {
    return history.verifications().stream()
        .map(Verification::candidate)
        .filter(candidate::includes)
        .map(name -> of(name).filter(Verdicts::differs))
        .filter(Optional::isPresent)
        .findFirst()
        .map(found -> Veto.of(candidate, Veto.Kind.DIFFERENCE, found.get().description()));
  }

  /** If stock Comet differs, no switch is expected to mend that. */
  public Optional<FailureVeto> cometVeto() {
    return of(Candidate.COMET)
        .filter(Verdicts::differs)
        .map(found -> FailureVeto.ofDifference(found.description(), history.query().toString()));
  }

  /**
   * Whether it has no verdict, or has since run for so long that another check is within the share.
   */
  public boolean isDue(Candidate candidate, double share) {
    return of(candidate)
        .map(last -> !differs(last) && share * millisSince(last.startedAt()) > last.millis())
        .orElse(true);
  }

  /** Runs that the history no longer keeps are taken to have been like the others. */
  private double millisSince(long time) {
    List<Run> runs =
        history.runs().stream().filter(run -> run.startedAt() >= time).collect(toList());
    double kept = runs.stream().mapToDouble(Run::elapsedMillis).sum();
    if (runs.size() < QueryHistory.MAX_RUNS) {
      return kept;
    }
    long last = runs.get(runs.size() - 1).startedAt();
    return kept
        * (double) (last - time)
        / (double) Math.max(1, last - runs.get(runs.size() - QueryHistory.MAX_RUNS).startedAt());
  }

  private static boolean isConclusive(Verification verification) {
    return verification.verdict() != Verification.Verdict.INCONCLUSIVE;
  }

  private static boolean differs(Verification verification) {
    return verification.verdict() == Verification.Verdict.DIFFERS;
  }
}
