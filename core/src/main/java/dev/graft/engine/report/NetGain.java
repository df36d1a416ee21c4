package dev.graft.engine.report;

import static java.util.stream.Collectors.toList;

import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.QuerySavings;
import dev.graft.engine.history.Run;
import dev.graft.engine.history.Verification;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * What Graft has gained against stock Comet after all that it has cost. Each part may be negative.
 */
public final class NetGain {
  public static final NetGain NONE = new NetGain(new EnumMap<>(Part.class), 0);

  /** The share by which an estimated time on the other engine is typically off. */
  private static final double ESTIMATE_ERROR = 0.3;

  /** The parts add up to the whole. */
  public enum Part {
    MEASURED,
    ESTIMATED,
    TRIALS,
    RETRIES,
    FAILURES,
    VERIFICATION,
    PLANNING
  }

  private final Map<Part, Double> parts;
  private final double variance;

  private NetGain(Map<Part, Double> parts, double variance) {
    this.parts = parts;
    this.variance = variance;
  }

  static NetGain of(QuerySavings savings) {
    Map<Part, Double> parts = new EnumMap<>(Part.class);
    List<Run> runs = savings.history().runs();
    double measured = 0;
    int comparisons = 0;
    double estimateError = 0;
    for (int index = 0; index < runs.size(); index++) {
      Run run = runs.get(index);
      parts.merge(Part.PLANNING, -run.planningMillis(), Double::sum);
      if (Problem.isRetried(savings.history(), index)) {
        parts.merge(Part.RETRIES, -run.lostMillis(), Double::sum);
      } else if (isGraftsDoing(run) && run.outcome() == Run.Outcome.FAILED) {
        parts.merge(Part.FAILURES, -run.lostMillis(), Double::sum);
      } else if (isGraftsDoing(run) && run.outcome() == Run.Outcome.FINISHED) {
        OptionalDouble onComet = savings.onComet(run);
        double gain = onComet.orElse(estimatedOnComet(run)) - run.millis();
        parts.merge(
            run.basis() == DecisionBasis.TRIAL
                ? Part.TRIALS
                : onComet.isPresent() ? Part.MEASURED : Part.ESTIMATED,
            gain,
            Double::sum);
        measured += onComet.orElse(0);
        comparisons += onComet.isPresent() ? 1 : 0;
        // A switch's gain may be off by as much as itself. The same error is in every run.
        estimateError +=
            onComet.isPresent()
                ? 0
                : Math.min(
                    ESTIMATE_ERROR * estimatedOnComet(run),
                    isOnSpark(run) ? Double.MAX_VALUE : Math.abs(gain));
      }
    }
    parts.put(Part.VERIFICATION, -verificationMillis(savings.history()));
    long baselines =
        runs.stream()
            .filter(
                run ->
                    run.outcome() == Run.Outcome.FINISHED
                        && run.candidate().equals(Candidate.COMET.name()))
            .count();
    double noise =
        comparisons == 0
            ? 0
            : savings.noise() * measured * Math.sqrt(1.0 / comparisons + 1.0 / (double) baselines);
    return new NetGain(parts, noise * noise + estimateError * estimateError);
  }

  /**
   * Where stock Comet fails, there is no time to compare with, and the gain is that the query ends.
   */
  static boolean isGraftsDoing(Run run) {
    return !run.candidate().equals(Candidate.COMET.name())
        && Stream.of(
                DecisionBasis.PIN,
                DecisionBasis.OBSERVE,
                DecisionBasis.FAILURE,
                DecisionBasis.RETRY)
            .noneMatch(run.basis()::equals);
  }

  /** Verification is timed by the clock, and runs by their tasks. */
  static double verificationMillis(QueryHistory history) {
    List<Run> timed =
        history.runs().stream().filter(run -> run.elapsedMillis() > 0).collect(toList());
    double tasksAtOnce =
        timed.isEmpty()
            ? 1
            : timed.stream().mapToDouble(Run::millis).sum()
                / timed.stream().mapToDouble(Run::elapsedMillis).sum();
    return tasksAtOnce * history.verifications().stream().mapToDouble(Verification::millis).sum();
  }

  public double millis() {
    return parts.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  public double millis(Part part) {
    return parts.getOrDefault(part, 0.0);
  }

  /** Two deviations. */
  public double uncertaintyMillis() {
    return 2 * Math.sqrt(variance);
  }

  NetGain plus(NetGain other) {
    Map<Part, Double> sum = new EnumMap<>(parts);
    other.parts.forEach((part, millis) -> sum.merge(part, millis, Double::sum));
    return new NetGain(sum, variance + other.variance);
  }

  private static double estimatedOnComet(Run run) {
    double ratio = isOnSpark(run) ? run.estimate() : run.relativeCost();
    return ratio > 0 ? run.millis() / ratio : run.millis();
  }

  private static boolean isOnSpark(Run run) {
    return run.candidate().equals(Candidate.SPARK.name());
  }
}
