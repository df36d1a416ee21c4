package dev.graft.engine.history;

import dev.graft.config.Settings;
import dev.graft.engine.DecisionBasis;
import java.util.List;

/**
 * The time left for trials, in usual runs. A trial is charged all of its time, win or lose. One
 * that warms an engine up is charged at most one run, or the trial that counts could never follow.
 */
final class TrialBudget {
  /** The most that is saved up. It is kept for the day that the incumbent turns slow. */
  private static final double RESERVE = 3;

  private final double balance;

  TrialBudget(QueryHistory history, RunSeries series, Settings settings) {
    List<Run> runs = history.runs();
    double first = settings.get(HistoryKeys.BUDGET_RUNS);
    double share = settings.get(HistoryKeys.BUDGET_SHARE);
    double usual = usualPace(runs);
    double left = runs.size() < QueryHistory.MAX_RUNS ? first : 0;
    for (Run run : runs.subList(Math.max(0, runs.size() - QueryHistory.MAX_RUNS), runs.size())) {
      if (series.isWarmUp(run)) {
        left -= Math.min(1, run.pace() / usual);
      } else if (run.basis() == DecisionBasis.TRIAL) {
        // The tasks that were cut short are in no measure.
        left -= Math.max(run.pace() / usual, run.outcome() == Run.Outcome.FINISHED ? 0 : 1);
      } else if (run.outcome() == Run.Outcome.FINISHED) {
        left = Math.min(left + share * run.pace() / usual, Math.max(first, RESERVE));
      }
    }
    balance = left;
  }

  boolean affords(double runs) {
    return balance > 0 && balance >= Math.min(runs, RESERVE);
  }

  boolean isFull() {
    return balance >= RESERVE;
  }

  private static double usualPace(List<Run> runs) {
    double[] paces =
        runs.stream()
            .filter(
                run -> run.basis() != DecisionBasis.TRIAL && run.outcome() == Run.Outcome.FINISHED)
            .mapToDouble(Run::pace)
            .sorted()
            .toArray();
    return paces.length == 0 ? 1 : paces[(paces.length - 1) / 2];
  }
}
