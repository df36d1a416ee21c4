package dev.graft.engine.report;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import com.google.auto.value.AutoValue;
import dev.graft.config.Setting;
import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.EngineKeys;
import dev.graft.engine.history.QueryDetails;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.QuerySavings;
import dev.graft.engine.history.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A change of settings, and what it would have gained for one query in the runs that are kept. */
@AutoValue
public abstract class Advice {
  /** A smaller gain is within the noise. */
  private static final double LEAST_SHARE = 0.02;

  /** Advice is ranked by this, and then by its time. */
  public enum Gain {
    /** The query's rows are known to be wrong. */
    RIGHT_ANSWER,
    /** The time is that of its failed runs. */
    RESCUE,
    TIME,
    /** It saves no time. */
    CHECKED_ANSWER
  }

  Advice() {}

  /** Takes a query whose last run shows the job's settings. */
  static List<Advice> of(QuerySavings savings, List<Problem> problems) {
    QueryHistory history = savings.history();
    Run last = history.runs().get(history.runs().size() - 1);
    List<Advice> advice = new ArrayList<>();
    if (last.basis() == DecisionBasis.PIN || history.pin().isPresent()) {
      return advice;
    }
    boolean isObserved = last.basis() == DecisionBasis.OBSERVE;
    List<String> choose =
        isObserved ? singletonList(EngineKeys.MODE.key() + " choose") : emptyList();
    List<String> features = history.details().map(QueryDetails::features).orElse(emptyList());
    BiFunction<Setting<?>, List<String>, List<String>> turnOn =
        (feature, others) ->
            Stream.concat(
                    features.contains(feature.key())
                        ? Stream.empty()
                        : Stream.of(feature.key() + " true"),
                    others.stream())
                .collect(toList());

    if (isObserved
        && problems.stream().anyMatch(problem -> problem.kind() == Problem.Kind.DIFFERENCE)) {
      advice.add(
          new AutoValue_Advice(
              "Let Graft run queries with wrong rows on Spark",
              choose,
              Gain.RIGHT_ANSWER,
              0,
              true));
    }
    double failed = rescuableMillis(history);
    if (failed > 0) {
      advice.add(
          new AutoValue_Advice(
              "Turn on retry, so that a query that fails on Comet runs again on Spark",
              turnOn.apply(EngineKeys.RETRY, choose),
              Gain.RESCUE,
              failed,
              true));
    }
    if (savings.wouldChange()) {
      advice.add(
          new AutoValue_Advice(
              "Let Graft choose the engine", choose, Gain.TIME, savings.wouldSaveMillis(), false));
    }
    double kept = 1;
    for (QueryDetails.UnusedSwitch unused :
        history.details().map(QueryDetails::unusedSwitches).orElse(emptyList())) {
      if (unused.veto().isEmpty()) {
        kept *= 1 - unused.gain();
      } else {
        advice.add(
            new AutoValue_Advice(
                "Set Comet's switch "
                    + unused.name()
                    + " yourself, around these queries only, if their results may change. Graft will not, because "
                    + unused.veto(),
                unused.settings().entrySet().stream()
                    .map(each -> each.getKey() + " " + each.getValue())
                    .collect(toList()),
                Gain.TIME,
                unused.gain() * millisOnStock(history),
                false));
      }
    }
    advice.add(
        new AutoValue_Advice(
            "Turn on tuning",
            turnOn.apply(EngineKeys.TUNING, choose),
            Gain.TIME,
            (1 - kept) * millisOnStock(history),
            false));
    if (history.verifications().isEmpty()
        && history.runs().stream().anyMatch(Advice::hasUncheckedRows)) {
      advice.add(
          new AutoValue_Advice(
              "Turn on verification, which checks Comet's answers against Spark's",
              turnOn.apply(EngineKeys.VERIFY, emptyList()),
              Gain.CHECKED_ANSWER,
              0,
              false));
    }
    advice.removeIf(
        each ->
            each.lines().isEmpty()
                || (each.gain() == Gain.TIME && each.millis() <= LEAST_SHARE * savings.millis()));
    return advice;
  }

  static double millisOnStock(QueryHistory history) {
    return history.runs().stream()
        .filter(
            run ->
                run.outcome() == Run.Outcome.FINISHED
                    && run.candidate().equals(Candidate.COMET.name()))
        .mapToDouble(Run::millis)
        .sum();
  }

  public abstract String title();

  /** As {@code spark-defaults.conf} and Graft's own file take them. */
  public abstract List<String> lines();

  public abstract Gain gain();

  public abstract double millis();

  public abstract boolean isMeasured();

  /** A query that also fails on Spark, or that may not run there, is beyond a retry. */
  private static double rescuableMillis(QueryHistory history) {
    List<Run> failed =
        history.runs().stream()
            .filter(run -> run.outcome() == Run.Outcome.FAILED)
            .collect(toList());
    return failed.stream().anyMatch(run -> run.candidate().equals(Candidate.SPARK.name()))
        ? 0
        : failed.stream()
            .filter(
                run ->
                    run.failure().isPresent()
                        && !run.engine().equals("spark")
                        && (run.sparkVeto().isEmpty() || run.sparkVeto().equals("row_order")))
            .mapToDouble(run -> Math.max(1, run.lostMillis()))
            .sum();
  }

  private static boolean hasUncheckedRows(Run run) {
    return run.outcome() == Run.Outcome.FINISHED
        && (run.engine().equals("comet") || run.engine().equals("mixed"));
  }
}
