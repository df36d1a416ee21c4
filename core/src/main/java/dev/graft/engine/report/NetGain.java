package dev.graft.engine.report;

import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.QuerySavings;
import dev.graft.engine.history.Run;
import dev.graft.engine.history.Verification;
import java.util.OptionalDouble;

/** What Graft has gained against stock Comet after all that it has cost. */
public final class NetGain {
  /** The sum of the parts, each of which may be negative. */
  double millis;

  /** Two deviations of the measured part. */
  double uncertaintyMillis;

  double measuredMillis;
  double retriesMillis;
  double failuresMillis;
  double verificationMillis;
  double planningMillis;

  NetGain() {}

  NetGain(QuerySavings savings) {
    QueryHistory history = savings.history;
    double compared = 0;
    int comparisons = 0;
    for (int index = 0; index < history.runs().size(); index++) {
      Run run = history.runs().get(index);
      planningMillis -= run.planningMillis();
      if (Problem.isRetried(history, index)) {
        retriesMillis -= run.lostMillis();
      } else if (isGraftsDoing(run) && run.outcome() == Run.Outcome.FAILED) {
        failuresMillis -= run.lostMillis();
      } else if (isGraftsDoing(run) && run.outcome() == Run.Outcome.FINISHED) {
        OptionalDouble onComet = savings.onComet(run);
        if (onComet.isPresent()) {
          measuredMillis += onComet.getAsDouble() - run.millis();
          compared += onComet.getAsDouble();
          comparisons++;
        }
      }
    }
    verificationMillis =
        -tasksAtOnce(history)
            * history.verifications().stream().mapToDouble(Verification::millis).sum();
    millis = measuredMillis + retriesMillis + failuresMillis + verificationMillis + planningMillis;
    uncertaintyMillis = comparisons == 0 ? 0 : 2 * savings.noise(comparisons) * compared;
  }

  /**
   * Where stock Comet fails, there is no time to compare with, and the gain is that the query ends.
   */
  static boolean isGraftsDoing(Run run) {
    return !run.candidate().equals(Candidate.COMET.name())
        && run.basis() != DecisionBasis.PIN
        && run.basis() != DecisionBasis.OBSERVE
        && run.basis() != DecisionBasis.FAILURE
        && run.basis() != DecisionBasis.RETRY;
  }

  void add(NetGain other) {
    millis += other.millis;
    uncertaintyMillis = Math.hypot(uncertaintyMillis, other.uncertaintyMillis);
    measuredMillis += other.measuredMillis;
    retriesMillis += other.retriesMillis;
    failuresMillis += other.failuresMillis;
    verificationMillis += other.verificationMillis;
    planningMillis += other.planningMillis;
  }

  /** Verification is timed by the clock, and runs by their tasks. */
  private static double tasksAtOnce(QueryHistory history) {
    double elapsed = history.runs().stream().mapToDouble(Run::elapsedMillis).sum();
    double tasks =
        history.runs().stream()
            .mapToDouble(run -> run.elapsedMillis() > 0 ? run.millis() : 0)
            .sum();
    return elapsed > 0 ? tasks / elapsed : 1;
  }
}
