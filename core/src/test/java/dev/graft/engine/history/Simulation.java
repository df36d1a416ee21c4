package dev.graft.engine.history;

import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.Failure;
import dev.graft.engine.Recommendation;
import dev.graft.engine.VetoRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** One recurring query, whose true times the test dictates and Graft sees through noise. */
final class Simulation {
  static final Candidate TUNED = Candidate.comet("tuned", Map.of("spark.comet.key", "value"));

  /** The true time of a candidate in the run of that number. */
  interface World {
    double millis(Candidate candidate, int run);
  }

  final List<Run> runs = new ArrayList<>();
  List<Candidate> offered = List.of(Candidate.COMET, Candidate.SPARK);
  double estimate = 1;
  double threshold = 1;
  double inputBytes = 1e9;
  boolean cold;

  private Optional<Failure> failure = Optional.empty();
  private final Random random;
  private final double noise;
  private QueryHistory history =
      QueryHistory.of(QueryFingerprint.of(1, 1e9), "job", List.of(), List.of());

  Simulation(long seed, double noise) {
    this.random = new Random(seed * 7919);
    this.noise = noise;
  }

  static World times(double comet, double spark) {
    return (candidate, run) -> candidate.equals(Candidate.SPARK) ? spark : comet;
  }

  Simulation run(int count, World world) {
    for (int done = 0; done < count; done++) {
      finish(next(), world);
    }
    return this;
  }

  /** Runs that the user has pinned. */
  Simulation runOn(Candidate pinned, int count, World world) {
    for (int done = 0; done < count; done++) {
      finish(Recommendation.of(pinned, DecisionBasis.QUERY_PIN, ""), world);
    }
    return this;
  }

  private void finish(Recommendation recommendation, World world) {
    double millis = world.millis(recommendation.candidate(), runs.size());
    record(recommendation, Run.Outcome.FINISHED, millis * Math.exp(noise * random.nextGaussian()));
  }

  void fail(Failure.Cause cause) {
    failure = Optional.of(Failure.of("a.B", cause));
    record(next(), Run.Outcome.FAILED, 10);
    failure = Optional.empty();
  }

  Recommendation next() {
    List<VetoRule> rules = Exclusions.of(history.runs(), List.of(), Optional.empty());
    return new HistoryChoice(history, estimate, threshold)
        .recommend(
            offered.stream().filter(each -> VetoRule.checkAll(rules, each).isEmpty()).toList());
  }

  Candidate choice() {
    return next().candidate();
  }

  void record(Recommendation recommendation, Run.Outcome outcome, double millis) {
    Run run =
        Run.builder()
            .id("run" + runs.size())
            .startedAt(runs.size())
            .candidate(recommendation.candidate().name())
            .basis(recommendation.basis())
            .estimate(estimate)
            .threshold(threshold)
            .inputBytes(inputBytes)
            .cold(cold)
            .outcome(outcome)
            .millis(millis)
            .failure(failure)
            .build();
    runs.add(run);
    history = QueryHistory.of(history.query(), "job", List.of(), List.of(run)).mergedInto(history);
  }

  void waitUntil(long epochMillis) {
    history = history.asOf(epochMillis, driver -> false);
  }

  int switches() {
    List<Run> usual = runs.stream().filter(Run::isSettled).toList();
    int switches = 0;
    for (int index = 1; index < usual.size(); index++) {
      switches += usual.get(index).candidate().equals(usual.get(index - 1).candidate()) ? 0 : 1;
    }
    return switches;
  }
}
