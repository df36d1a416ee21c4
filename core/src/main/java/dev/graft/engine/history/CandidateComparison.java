package dev.graft.engine.history;

import dev.graft.engine.Candidate;
import java.util.List;
import java.util.Locale;

/**
 * A challenger against the incumbent. Each of its runs is compared with the incumbent's runs around
 * it, so that a cluster or an input that changes over time favours neither.
 */
final class CandidateComparison {
  /** Gains below this are not worth a trial, or a switch. */
  private static final double MARGIN = 0.04;

  /** How many deviations lie between evidence and noise. */
  private static final double SURE = 2;

  private static final int LEAST_WINS = 2;
  private static final int MAX_SAMPLES = 8;

  /** What a trial costs in usual runs, however fast it is, because it could fail. */
  private static final double TRIAL_RISK = 0.1;

  /**
   * With this slope, the logistic curve is close to the normal distribution, with heavier tails.
   */
  private static final double LOGISTIC_SLOPE = 1.7;

  /** What each later run adds to the variance of a sample, as things change unseen. */
  private static final double AGEING = 0.025 * 0.025;

  final Candidate challenger;

  private final RunSeries series;
  private final List<Integer> baseline;
  private final double handicap;
  private final int samples;
  private final int wins;
  private final Gaussian measured;
  private final Gaussian expected;

  /**
   * Weighs the runs of a challenger against an incumbent that has some.
   *
   * @param estimate the logarithm of the challenger's time over the incumbent's, before any run
   * @param handicap what the threshold adds to that
   */
  CandidateComparison(
      RunSeries series,
      Candidate challenger,
      Candidate incumbent,
      Gaussian estimate,
      double handicap) {
    this.series = series;
    this.challenger = challenger;
    this.handicap = handicap;
    baseline = series.positionsOf(incumbent);
    double noise = series.noise;

    List<Integer> own = series.positionsOf(challenger);
    samples = Math.min(MAX_SAMPLES, own.size());
    Gaussian then = Gaussian.NONE;
    Gaussian now = Gaussian.NONE;
    int won = 0;
    for (int position : own.subList(own.size() - samples, own.size())) {
      double ratio = series.level(position) - series.levelNear(position, baseline);
      double change = changeSince(position);
      double variance = square(noise) + AGEING * (series.end() - position) + square(2 * change);
      then = then.and(new Gaussian(ratio, variance));
      // A change in the incumbent's pace may or may not have struck the challenger too.
      now = now.and(new Gaussian(ratio - change / 2, variance));
      won += ratio + handicap < 0 ? 1 : 0;
    }
    int compared = Math.min(baseline.size(), RunSeries.NEIGHBOURS + samples);
    double baselineVariance = square(noise) / compared;
    double change = changeSince(0);
    wins = won;
    measured = then.blurredBy(baselineVariance);
    expected =
        now.blurredBy(baselineVariance)
            .and(
                new Gaussian(
                    estimate.mean - change / 2, square(estimate.deviation()) + square(change)));
  }

  boolean hasEvidence() {
    return samples > 0;
  }

  /** Whether the runs alone, with no help from the estimate, show the challenger to be faster. */
  boolean isWon() {
    return wins >= LEAST_WINS
        && measured.mean + handicap < -Math.max(MARGIN, SURE * measured.deviation());
  }

  /** Lower is better. */
  double score() {
    return expected.mean + handicap;
  }

  /**
   * What the trials that a switch needs would gain over so many later runs, less what they would
   * lose themselves, in runs of the incumbent.
   */
  double valueOfTrial(double laterRuns) {
    double spread = expected.deviation() / LOGISTIC_SLOPE;
    // The mean of what the challenger wins, where a loss counts as nothing.
    double gain = spread * Math.log1p(Math.exp(-(score() + MARGIN) / spread));
    double loss = Math.exp(expected.mean + square(expected.deviation()) / 2) - 1;
    return gain * laterRuns - LEAST_WINS * Math.max(0, loss) - TRIAL_RISK;
  }

  /** Whether it would have to be more than one deviation better than expected to win. */
  boolean isLongShot() {
    return score() - expected.deviation() >= -MARGIN;
  }

  /** The time of a trial, in runs of the incumbent. */
  double expectedCost() {
    return Math.exp(expected.mean);
  }

  String evidence() {
    return String.format(
        Locale.ROOT,
        "%s took %.2f times as long (+/- %.0f%%) in %s",
        challenger.name(),
        Math.exp(measured.mean),
        100 * Math.expm1(measured.deviation()),
        runs(samples));
  }

  static String runs(int count) {
    return count + (count == 1 ? " run" : " runs");
  }

  private static double square(double value) {
    return value * value;
  }

  /** How much slower the incumbent has become, less what noise explains. */
  private double changeSince(int position) {
    double change = series.levelNear(series.end(), baseline) - series.levelNear(position, baseline);
    return Math.signum(change) * Math.max(0, Math.abs(change) - series.noise);
  }
}
