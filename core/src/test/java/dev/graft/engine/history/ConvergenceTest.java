package dev.graft.engine.history;

import static dev.graft.engine.Candidate.COMET;
import static dev.graft.engine.Candidate.SPARK;
import static dev.graft.engine.history.Simulation.TUNED;
import static dev.graft.engine.history.Simulation.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.engine.Candidate;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.history.Simulation.World;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Fifty seeded lives of a query each, under noise with a deviation of 30%. */
class ConvergenceTest {
  private static final int LIVES = 50;
  private static final double NOISE = 0.3;

  @Test
  void itFindsTheWinnerThatTheEstimateMissed() {
    List<Simulation> lives = live(100, times(1600, 1000));
    assertSettleOn(SPARK, lives);
    assertThat(switches(lives)).isLessThan(1.2);
  }

  @Test
  void itFindsTheBestOfThree() {
    World world =
        (candidate, run) -> candidate.equals(TUNED) ? 600 : candidate.equals(SPARK) ? 1400 : 1000;
    assertSettleOn(TUNED, live(150, world, COMET, SPARK, TUNED));
  }

  @Test
  void itDoesNotFlapBetweenEquals() {
    List<Simulation> lives = live(300, times(1000, 1000));
    assertThat(switches(lives)).isLessThan(1);
    assertThat(lives).allSatisfy(life -> assertThat(life.switches()).isLessThanOrEqualTo(3));
  }

  @Test
  void driftFavoursNeither() {
    for (double growth : new double[] {1.01, 0.99}) {
      List<Simulation> lives =
          live(
              200,
              (candidate, run) -> times(1000, 1300).millis(candidate, run) * Math.pow(growth, run));
      assertSettleOn(COMET, lives);
      assertThat(switches(lives)).isLessThan(0.3);
    }
  }

  @Test
  void aChoiceThatTurnsSlowIsDroppedWithinThirtyRuns() {
    List<Simulation> lives = live(150, times(1000, 1400));
    lives.forEach(life -> life.run(30, times(2800, 1400)));
    assertSettleOn(SPARK, lives);
  }

  @Test
  void aLoserThatTurnsFastIsFoundAgain() {
    List<Simulation> lives = live(100, times(1000, 1400));
    lives.forEach(life -> life.run(200, times(1000, 550)));
    assertSettleOn(SPARK, lives);
  }

  @Test
  void trialsTakeThreeRunsAndThenFivePercent() {
    for (double spark : new double[] {1000, 1200, 2000}) {
      for (Simulation life : live(300, times(1000, spark), COMET, SPARK, TUNED)) {
        double trials = 0;
        double usual = 0;
        for (Run run : life.runs) {
          // The time of a trial is known only afterwards, so the check is at its start.
          assertThat(run.basis() == DecisionBasis.TRIAL ? trials : 0)
              .isLessThan(4500 + 0.05 * usual);
          trials += run.basis() == DecisionBasis.TRIAL ? run.millis() : 0;
          usual += run.basis() == DecisionBasis.TRIAL ? 0 : run.millis();
        }
      }
    }
  }

  private static List<Simulation> live(int runs, World world, Candidate... offered) {
    return IntStream.range(0, LIVES)
        .mapToObj(
            seed -> {
              Simulation life = new Simulation(seed, NOISE);
              life.offered = offered.length > 0 ? List.of(offered) : life.offered;
              return life.run(runs, world);
            })
        .toList();
  }

  private static void assertSettleOn(Candidate winner, List<Simulation> lives) {
    assertThat(lives.stream().filter(life -> life.settled().equals(winner)).count())
        .isGreaterThanOrEqualTo(LIVES * 9 / 10);
  }

  private static double switches(List<Simulation> lives) {
    return lives.stream().mapToInt(Simulation::switches).average().orElseThrow();
  }
}
