package dev.graft.engine.report;

import static java.util.Comparator.comparing;

import com.google.auto.value.AutoValue;
import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.Failure;
import dev.graft.engine.Veto;
import dev.graft.engine.history.CometExclusion;
import dev.graft.engine.history.QueryDetails;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import dev.graft.engine.history.Verification;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** Something that went wrong with one query, once or more often. */
@AutoValue
public abstract class Problem {
  /** The gravest comes first. */
  public enum Kind {
    DIFFERENCE,
    FAILURE,
    RETRY,
    EXCLUSION,
    VETO
  }

  Problem() {}

  /** Takes a history that has a run. */
  static List<Problem> of(QueryHistory history) {
    List<Problem> problems = new ArrayList<>();
    for (Verification each : history.verifications()) {
      if (each.verdict() == Verification.Verdict.DIFFERS) {
        problems.add(
            new AutoValue_Problem(
                Kind.DIFFERENCE,
                each.candidate(),
                "different rows",
                each.description(),
                each.startedAt(),
                1,
                each.millis(),
                !each.candidate().equals(Candidate.COMET.name())));
      }
    }
    problems.addAll(failures(history));
    CometExclusion.of(history)
        .flatMap(veto -> veto.check(Candidate.COMET))
        .ifPresent(
            veto ->
                problems.add(
                    exclusion(
                        history,
                        Candidate.COMET.name(),
                        veto.reason(),
                        Run::mayHaveFailedOnComet)));
    history
        .excludedCandidates()
        .forEach(
            name ->
                problems.add(
                    exclusion(
                        history,
                        name,
                        QueryHistory.EXCLUSION_REASON,
                        run -> run.candidate().equals(name))));
    history
        .details()
        .ifPresent(
            details ->
                details.vetoes().forEach(veto -> problems.add(veto(history, details, veto))));
    problems.sort(comparing(Problem::kind));
    return problems;
  }

  static boolean isRetried(QueryHistory history, int index) {
    return history.runs().get(index).failure().isPresent() && history.retryOf(index).isPresent();
  }

  public abstract Kind kind();

  public abstract String candidate();

  /** The class of the exception, or the kind of veto. */
  public abstract String type();

  public abstract String description();

  /** When it last happened, in milliseconds since 1970. */
  public abstract long lastAt();

  public abstract int times();

  /** For a veto, this is an estimate. */
  public abstract double lostMillis();

  /**
   * Whether it happened on a candidate that Graft chose, where stock Comet would not have run so.
   */
  public abstract boolean isCausedByGraft();

  private static Collection<Problem> failures(QueryHistory history) {
    List<Run> runs = history.runs();
    Map<List<Object>, Problem> grouped = new LinkedHashMap<>();
    for (int index = 0; index < runs.size(); index++) {
      Run run = runs.get(index);
      if (run.failure().isPresent() || run.outcome() == Run.Outcome.FAILED || run.isLostTrial()) {
        Kind kind = isRetried(history, index) ? Kind.RETRY : Kind.FAILURE;
        boolean isOwn = isGraftsFault(run);
        String description =
            (run.failure().isPresent() || run.millis() > 0 ? "it failed" : "it never reported back")
                + (kind == Kind.RETRY ? ", and was retried" : "");
        grouped.merge(
            Arrays.asList(kind, run.candidate(), typeOf(run), isOwn),
            new AutoValue_Problem(
                kind,
                run.candidate(),
                typeOf(run),
                description,
                run.startedAt(),
                1,
                run.lostMillis(),
                isOwn),
            (earlier, later) ->
                new AutoValue_Problem(
                    kind,
                    later.candidate(),
                    later.type(),
                    description,
                    later.lastAt(),
                    earlier.times() + 1,
                    earlier.lostMillis() + later.lostMillis(),
                    isOwn));
      }
    }
    return grouped.values();
  }

  /** The time that it lost is its failure's, and is counted there. */
  private static Problem exclusion(
      QueryHistory history, String candidate, String reason, Predicate<Run> isCause) {
    Run cause =
        history.runs().stream()
            .filter(run -> run.outcome() != Run.Outcome.FINISHED && isCause.test(run))
            .reduce(history.runs().get(0), (earlier, later) -> later);
    return new AutoValue_Problem(
        Kind.EXCLUSION,
        candidate,
        typeOf(cause),
        "it is excluded, because " + reason,
        cause.startedAt(),
        1,
        0,
        isGraftsFault(cause));
  }

  private static Problem veto(QueryHistory history, QueryDetails details, Veto veto) {
    Run last = history.runs().get(history.runs().size() - 1);
    double kept =
        veto.candidate().equals(Candidate.SPARK)
            ? Math.min(1, last.estimate())
            : details.unusedSwitches().stream()
                .filter(each -> Candidate.switchesOf(veto.candidate().name()).contains(each.name()))
                .mapToDouble(each -> 1 - each.gain())
                .reduce(1, (one, other) -> one * other);
    return new AutoValue_Problem(
        Kind.VETO,
        veto.candidate().name(),
        veto.kind().name().toLowerCase(Locale.ROOT),
        "it is vetoed, because " + veto.reason(),
        last.startedAt(),
        1,
        (1 - kept) * Advice.millisOnStock(history),
        false);
  }

  private static boolean isGraftsFault(Run failed) {
    return NetGain.isGraftsDoing(failed)
        && failed.basis() != DecisionBasis.QUERY_PIN
        && !failed.failure().filter(how -> how.cause() == Failure.Cause.OTHER).isPresent();
  }

  private static String typeOf(Run run) {
    return run.failure().map(Failure::exceptionClass).orElse("unknown");
  }
}
