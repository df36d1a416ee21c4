package dev.graft.engine.history;

/** A normal distribution over the logarithm of a challenger's time over the incumbent's. */
final class Gaussian {
  static final Gaussian NONE = new Gaussian(0, 1e9);

  final double mean;
  private final double variance;

  Gaussian(double mean, double variance) {
    this.mean = mean;
    this.variance = variance;
  }

  /** What two independent beliefs say together. */
  Gaussian and(Gaussian other) {
    double joint = 1 / (1 / variance + 1 / other.variance);
    return new Gaussian(joint * (mean / variance + other.mean / other.variance), joint);
  }

  Gaussian blurredBy(double moreVariance) {
    return new Gaussian(mean, variance + moreVariance);
  }

  double deviation() {
    return Math.sqrt(variance);
  }
}
