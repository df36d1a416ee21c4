package dev.graft.apps.benchmark;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * All that was measured of one query.
 *
 * @param rounds each contender's milliseconds in each round. The revert rule is absent where it
 *     leaves Comet's plan as it is.
 * @param rerun the same for a second look, which only a query that seemed to lose gets
 * @param rows a digest of each contender's rows
 */
record Measurement(
    String query,
    double estimate,
    boolean sentBack,
    Map<Contender, String> rows,
    Map<Contender, List<Double>> rounds,
    Map<Contender, List<Double>> rerun) {
  private static final double LOSS = 1.10;
  private static final double HARM = 1.15;

  double time(Contender contender) {
    return (half(contender, 0) + half(contender, 1)) / 2;
  }

  /** Picks an engine on half of the rounds and times it on the rest, both ways round. */
  double betterTime() {
    return (half(better(0), 1) + half(better(1), 0)) / 2;
  }

  /** What Graft's choice costs at the chosen engine's times, so without a third set of noise. */
  double chosenTime() {
    return time(sentBack ? Contender.SPARK : Contender.COMET);
  }

  double rerunTime(Contender contender) {
    return median(rerun.getOrDefault(contender, List.of()));
  }

  boolean deservesRerun() {
    return time(Contender.COMET) > LOSS * time(Contender.SPARK)
        || time(Contender.GRAFT) > HARM * time(Contender.COMET);
  }

  boolean cometLoses() {
    return isConfirmed(Contender.COMET, LOSS, Contender.SPARK);
  }

  boolean graftHarms() {
    return isConfirmed(Contender.GRAFT, HARM, Contender.COMET);
  }

  double speedup() {
    return time(Contender.SPARK) / time(Contender.COMET);
  }

  /**
   * The median of every other pair of rounds. A pair has both orders, so neither half is biased.
   */
  double half(Contender contender, int parity) {
    List<Double> times =
        rounds.getOrDefault(contender, rounds.getOrDefault(Contender.COMET, List.of()));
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

  private Contender better(int parity) {
    return half(Contender.SPARK, parity) < half(Contender.COMET, parity)
        ? Contender.SPARK
        : Contender.COMET;
  }

  private boolean isConfirmed(Contender slow, double factor, Contender fast) {
    return time(slow) > factor * time(fast)
        && !rerun.isEmpty()
        && rerunTime(slow) > factor * rerunTime(fast);
  }
}
