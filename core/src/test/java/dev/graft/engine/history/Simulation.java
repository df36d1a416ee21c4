package dev.graft.engine.history;

import static org.assertj.core.api.Assertions.fail;

import dev.graft.api.Engine;
import dev.graft.config.RawSetting;
import dev.graft.config.Settings;
import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.Recommendation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** One recurring query, whose true times the test dictates and the policy sees through noise. */
final class Simulation {
  static final Candidate TUNED = Candidate.comet("tuned", Map.of("spark.comet.key", "value"));

  /** The true time of a candidate in the run of that number. */
  interface World {
    double millis(Candidate candidate, int run);
  }

  final List<Run> runs = new ArrayList<>();
  List<Candidate> offered = List.of(Candidate.COMET, Candidate.SPARK);
  Settings settings = settings();
  double estimate = 1;
  double threshold = 1;
  double inputBytes = 1e9;
  boolean cold;

  /** Those that have yet to run in this application. */
  final Set<Engine> coldEngines = EnumSet.noneOf(Engine.class);

  private final Random random;
  private final double noise;
  private QueryHistory history =
      QueryHistory.of(QueryFingerprint.of(1, 1e9), "job", List.of(), List.of());

  Simulation(long seed, double noise) {
    this.random = new Random(seed * 7919);
    this.noise = noise;
  }

  static Settings settings(RawSetting... entries) {
    return Settings.resolve(HistoryKeys.ALL, List.of(entries), problem -> fail(problem));
  }

  static World times(double comet, double spark) {
    return (candidate, run) -> candidate.equals(Candidate.SPARK) ? spark : comet;
  }

  Simulation run(int count, World world) {
    for (int done = 0; done < count; done++) {
      Recommendation recommendation = next();
      double millis =
          world.millis(recommendation.candidate(), runs.size())
              * Math.exp(noise * random.nextGaussian());
      record(recommendation, Run.Outcome.FINISHED, millis);
    }
    return this;
  }

  Recommendation next() {
    return new LearningPolicy(history, estimate, threshold, settings)
        .explore(offered, this::isCold);
  }

  Candidate settled() {
    return new LearningPolicy(history, estimate, threshold, settings).settle(offered).candidate();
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
            .cold(isCold(recommendation.candidate().engine()))
            .outcome(outcome)
            .millis(millis)
            .build();
    runs.add(run);
    coldEngines.remove(recommendation.candidate().engine());
    history = QueryHistory.of(history.query(), "job", List.of(), List.of(run)).mergedInto(history);
  }

  void waitUntil(long epochMillis) {
    history = history.asOf(epochMillis, driver -> false);
  }

  List<Run> trials() {
    return runs.stream().filter(run -> run.basis() == DecisionBasis.TRIAL).toList();
  }

  int switches() {
    List<Run> usual = runs.stream().filter(Run::isSettled).toList();
    int switches = 0;
    for (int index = 1; index < usual.size(); index++) {
      switches += usual.get(index).candidate().equals(usual.get(index - 1).candidate()) ? 0 : 1;
    }
    return switches;
  }

  private boolean isCold(Engine engine) {
    return cold || coldEngines.contains(engine);
  }
}
