package dev.graft.apps.benchmark;

import static dev.graft.apps.benchmark.SessionSetup.COMET;
import static dev.graft.apps.benchmark.SessionSetup.GRAFT;
import static dev.graft.apps.benchmark.SessionSetup.REVERT;
import static dev.graft.apps.benchmark.SessionSetup.SPARK;
import static java.util.Comparator.comparingDouble;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** The figures for a set of queries. */
record Report(List<Measurement> queries) {
  /** Total time over the total of the better engine for each query. */
  double regret(ToDoubleFunction<Measurement> time) {
    return total(queries, time) / total(queries, Measurement::betterTime);
  }

  /** Of the time that Comet loses to Spark, taken from the reruns alone. NaN if it loses none. */
  double shareWonBack() {
    List<Measurement> losers = queries.stream().filter(Measurement::cometLoses).toList();
    return total(losers, query -> query.rerunTime(COMET) - query.rerunTime(GRAFT))
        / total(losers, query -> query.rerunTime(COMET) - query.rerunTime(SPARK));
  }

  /** The median factor between the estimated and the measured speed-up, less one. */
  double estimateError() {
    return Measurement.median(
        queries.stream().map(query -> apart(query.estimate(), query.speedup())).toList());
  }

  String text() {
    Measurement worst = Collections.max(queries, comparingDouble(Report::overComet));
    return String.format(
        Locale.ROOT,
        """
        Queries                       %d; the better engine for each totals %.1f s
        Regret of Spark               %.3f
        Regret of Comet               %.3f
        Regret of Comet's revert      %.3f, changing %s
        Regret of Graft               %.3f; its choices at the engines' own times %.3f
        Sent back to Spark            %s
        Confirmed losses of Comet     %s
        Share of those won back       %s
        Confirmed over 15%% slower     %s
        Worst query against Comet     %s, %.2f times
        Median error of the estimate  %.0f%%
        Noise, half against half      %.1f%% of Comet's total, %.1f%% of the median query
        Rows of neither engine        %s
        Engines' rows differ          %s
        """,
        queries.size(),
        total(queries, Measurement::betterTime) / 1000,
        regret(query -> query.time(SPARK)),
        regret(query -> query.time(COMET)),
        regret(query -> query.time(REVERT)),
        names(query -> query.rounds().containsKey(REVERT)),
        regret(query -> query.time(GRAFT)),
        regret(Measurement::chosenTime),
        names(Measurement::sentBack),
        names(Measurement::cometLoses),
        Double.isNaN(shareWonBack()) ? "-" : Math.round(100 * shareWonBack()) + "%",
        names(Measurement::graftHarms),
        worst.query(),
        overComet(worst),
        100 * estimateError(),
        100
            * apart(
                total(queries, query -> query.half(COMET, 0)),
                total(queries, query -> query.half(COMET, 1))),
        100
            * Measurement.median(
                queries.stream()
                    .map(query -> apart(query.half(COMET, 0), query.half(COMET, 1)))
                    .toList()),
        names(Report::hasWrongRows),
        names(query -> !sameRows(query, SPARK, COMET)));
  }

  static boolean hasWrongRows(Measurement query) {
    return query.rows().keySet().stream()
        .anyMatch(setup -> !sameRows(query, setup, SPARK) && !sameRows(query, setup, COMET));
  }

  private static boolean sameRows(Measurement query, SessionSetup first, SessionSetup second) {
    return Objects.equals(query.rows().get(first), query.rows().get(second));
  }

  /** From the rerun, if there was one, because the first look was picked for being bad. */
  private static double overComet(Measurement query) {
    return query.rerun().isEmpty()
        ? query.time(GRAFT) / query.time(COMET)
        : query.rerunTime(GRAFT) / query.rerunTime(COMET);
  }

  private String names(Predicate<Measurement> wanted) {
    List<String> names = queries.stream().filter(wanted).map(Measurement::query).toList();
    return names.isEmpty() ? "none" : String.join(", ", names);
  }

  private static double apart(double first, double second) {
    return Math.max(first, second) / Math.min(first, second) - 1;
  }

  private static double total(List<Measurement> queries, ToDoubleFunction<Measurement> time) {
    return queries.stream().mapToDouble(time).sum();
  }
}
