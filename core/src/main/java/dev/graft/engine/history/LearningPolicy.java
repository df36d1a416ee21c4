package dev.graft.engine.history;

import static java.util.Collections.emptyList;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toList;

import dev.graft.api.Engine;
import dev.graft.config.Settings;
import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.PlanEstimate;
import dev.graft.engine.Recommendation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides a query's next run from its history alone, so that every driver decides alike. */
public final class LearningPolicy {
  /** A query that has not come back twice may never come back. */
  private static final int RUNS_BEFORE_TRIAL = 2;

  /** For each time that a query has run, it is expected to run so many more. */
  private static final double LATER_RUNS_PER_RUN = 2;

  /** The deviation of the logarithm of an estimated speed-up, with measured sizes. */
  private static final double ESTIMATE_ERROR = 0.3;

  private static final double LEAST_SWITCH_ERROR = 0.05;

  /** Somebody has seen these settings win, which puts them first in line. */
  private static final double SETTINGS_HEAD_START = 0.05;

  private final QueryHistory history;
  private final double speedup;
  private final double threshold;
  private final RunSeries series;
  private final TrialBudget budget;

  /** Takes the estimated speed-up of Comet, and the threshold that applies to any speed-up. */
  public LearningPolicy(QueryHistory history, double speedup, double threshold, Settings settings) {
    this.history = history;
    this.speedup = speedup;
    this.threshold = threshold;
    series = new RunSeries(history);
    budget = new TrialBudget(history, series, settings);
  }

  /** The best candidate known. */
  public Recommendation settle(List<Candidate> offered) {
    Candidate incumbent = incumbent(offered);
    Candidate best =
        comparisons(incumbent, offered).stream()
            .filter(CandidateComparison::isWon)
            .min(comparingDouble(CandidateComparison::score))
            .map(comparison -> comparison.challenger)
            .orElse(incumbent);
    boolean measured =
        !best.equals(estimated(offered))
            || comparisons(best, offered).stream().anyMatch(CandidateComparison::hasEvidence);
    return recommend(
        best, measured ? DecisionBasis.HISTORY : DecisionBasis.ESTIMATE, evidence(best, offered));
  }

  /**
   * The best candidate known, or a trial that is expected to repay its cost.
   *
   * @param isCold whether this application has yet to run the query on an engine
   */
  public Recommendation explore(List<Candidate> offered, Predicate<Engine> isCold) {
    Recommendation settled = settle(offered);
    Candidate usual = settled.candidate();
    if (series.positionsOf(usual).size() < RUNS_BEFORE_TRIAL || !usual.equals(incumbent(offered))) {
      return settled;
    }
    List<Run> runs = history.runs();
    Run last = runs.get(runs.size() - 1);
    double laterRuns = LATER_RUNS_PER_RUN * runs.size();
    return comparisons(usual, offered).stream()
        .filter(each -> mayFollow(last, each.challenger, isCold))
        // A cold trial among warm runs does not count, but lets the next one be warm.
        .filter(
            each ->
                series.cold ? isCold.test(each.challenger.engine()) : !isCold.test(usual.engine()))
        .filter(each -> !history.keepsCancelling(each.challenger))
        .filter(each -> each.valueOfTrial(laterRuns) > 0 && budget.affords(each.expectedCost()))
        // A long shot gets only what overflows the budget.
        .filter(each -> !each.isLongShot() || budget.isFull() || series.isWarmUp(last))
        .max(comparingDouble(each -> each.valueOfTrial(laterRuns)))
        .map(each -> recommend(each.challenger, DecisionBasis.TRIAL, settled.evidence()))
        .orElse(settled);
  }

  /** Trials and usual runs take turns, so that each trial has neighbours to be compared with. */
  private boolean mayFollow(Run last, Candidate challenger, Predicate<Engine> isCold) {
    return last.basis() != DecisionBasis.TRIAL
        || (series.isWarmUp(last)
            && last.candidate().equals(challenger.name())
            && !isCold.test(challenger.engine()));
  }

  private Recommendation recommend(Candidate candidate, DecisionBasis basis, String evidence) {
    return Recommendation.of(candidate, basis, evidence, history.query().toString());
  }

  private Candidate estimated(List<Candidate> offered) {
    return PlanEstimate.best(offered, speedup, threshold);
  }

  /** What the history last chose, under this threshold; else what the estimate chooses. */
  private Candidate incumbent(List<Candidate> offered) {
    Optional<String> inherited =
        history.runs().stream()
            .filter(Run::isSettled)
            .reduce((earlier, later) -> later)
            .filter(run -> run.basis() == DecisionBasis.HISTORY && run.threshold() == threshold)
            .map(Run::candidate);
    return notExcluded(offered).stream()
        .filter(candidate -> inherited.equals(Optional.of(candidate.name())))
        .findFirst()
        .orElseGet(() -> engineNotExcluded(offered));
  }

  /** The estimate's engine, or else the other, or else what the user had without Graft. */
  private Candidate engineNotExcluded(List<Candidate> offered) {
    return Stream.of(estimated(notExcluded(offered)), Candidate.COMET, Candidate.SPARK)
        .filter(engine -> offered.contains(engine) && !history.excludes(engine))
        .findFirst()
        .orElse(offered.get(0));
  }

  private List<Candidate> notExcluded(List<Candidate> offered) {
    return offered.stream().filter(candidate -> !history.excludes(candidate)).collect(toList());
  }

  private List<CandidateComparison> comparisons(Candidate incumbent, List<Candidate> offered) {
    if (series.positionsOf(incumbent).isEmpty()) {
      return emptyList();
    }
    return notExcluded(offered).stream()
        .filter(challenger -> !challenger.equals(incumbent))
        .map(
            challenger ->
                new CandidateComparison(
                    series,
                    challenger,
                    incumbent,
                    estimate(challenger, incumbent),
                    handicap(challenger) - handicap(incumbent)))
        .collect(toList());
  }

  /** Between two sets of switches, the model errs by about as much as it claims. */
  private Gaussian estimate(Candidate challenger, Candidate incumbent) {
    double level = estimatedLevel(challenger) - estimatedLevel(incumbent);
    boolean differInSwitches =
        Stream.of(challenger, incumbent)
            .allMatch(each -> each.isStock() || !each.gains().isEmpty());
    double error =
        differInSwitches
            ? Math.min(ESTIMATE_ERROR, Math.max(LEAST_SWITCH_ERROR, Math.abs(level)))
            : ESTIMATE_ERROR;
    return new Gaussian(level, error * error);
  }

  private double estimatedLevel(Candidate candidate) {
    if (candidate.engine() == Engine.SPARK) {
      return Math.log(speedup);
    }
    if (!candidate.gains().isEmpty()) {
      return Math.log(candidate.relativeCost());
    }
    return candidate.settings().isEmpty() ? 0 : -SETTINGS_HEAD_START;
  }

  private double handicap(Candidate candidate) {
    return candidate.engine() == Engine.SPARK
        ? 0
        : Math.log(Math.max(threshold, Double.MIN_NORMAL));
  }

  private String evidence(Candidate best, List<Candidate> offered) {
    List<String> facts = new ArrayList<>();
    facts.add(CandidateComparison.runs(series.positionsOf(best).size()) + " of " + best.name());
    comparisons(best, offered).stream()
        .filter(CandidateComparison::hasEvidence)
        .forEach(comparison -> facts.add(comparison.evidence()));
    offered.stream()
        .filter(history::excludes)
        .forEach(excluded -> facts.add(excluded.name() + " failed, or has not reported back"));
    return String.join("; ", facts);
  }
}
