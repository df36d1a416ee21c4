package dev.graft.apps.benchmark;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * All that was measured of one query.
 *
 * @param rounds each setup's milliseconds in each round. The revert rule is absent where it leaves
 *     Comet's plan as it is.
 * @param rerun the same for a second look, which only a query that seemed to lose gets
 * @param rows a digest of each setup's rows
 */
record Measurement(
    String query,
    double estimate,
    boolean sentBack,
    Map<SessionSetup, String> rows,
    Map<SessionSetup, List<Double>> rounds,
    Map<SessionSetup, List<Double>> rerun) {
  private static final double LOSS = 1.10;
  private static final double HARM = 1.15;

  double time(SessionSetup setup) {
    return (half(setup, 0) + half(setup, 1)) / 2;
  }

  /** Picks an engine on half of the rounds and times it on the rest, in both orders. */
  double betterTime() {
    return (half(better(0), 1) + half(better(1), 0)) / 2;
  }

  /** What Graft's choice costs at the chosen engine's times, so without a third set of noise. */
  double chosenTime() {
    return time(sentBack ? SessionSetup.SPARK : SessionSetup.COMET);
  }

  double rerunTime(SessionSetup setup) {
    return median(rerun.getOrDefault(setup, List.of()));
  }

  boolean deservesRerun() {
    return time(SessionSetup.COMET) > LOSS * time(SessionSetup.SPARK)
        || time(SessionSetup.GRAFT) > HARM * time(SessionSetup.COMET);
  }

  boolean cometLoses() {
    return isConfirmed(SessionSetup.COMET, LOSS, SessionSetup.SPARK);
  }

  boolean graftHarms() {
    return isConfirmed(SessionSetup.GRAFT, HARM, SessionSetup.COMET);
  }

  double speedup() {
    return time(SessionSetup.SPARK) / time(SessionSetup.COMET);
  }

  /**
   * The median of every other pair of rounds. A pair has both orders, so neither half is biased.
   */
  double half(SessionSetup setup, int parity) {
    List<Double> times =
        rounds.getOrDefault(setup, rounds.getOrDefault(SessionSetup.COMET, List.of()));
    return median(
        IntStream.range(0, times.size())
            .filter(round -> round / 2 % 2 == parity)
            .mapToObj(times::get)
            .toList());
  }

  static double median(List<Double> numbers) {
    List<Double> sorted = numbers.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  private SessionSetup better(int parity) {
    return half(SessionSetup.SPARK, parity) < half(SessionSetup.COMET, parity)
        ? SessionSetup.SPARK
        : SessionSetup.COMET;
  }

  private boolean isConfirmed(SessionSetup slow, double factor, SessionSetup fast) {
    return time(slow) > factor * time(fast)
        && !rerun.isEmpty()
        && rerunTime(slow) > factor * rerunTime(fast);
  }
}
