package dev.graft.agent.estimator;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.agent.support.Log;
import dev.graft.api.Cost;
import dev.graft.api.CostEstimator;
import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TimeLimitedEstimatorTest {
  static final Operator PLAN = Operator.builder("Scan", OperatorKind.SCAN, Engine.SPARK).build();
  static final Estimate BUILT_IN = Estimate.of(Cost.of(2, 1));

  private static final Duration AMPLE = Duration.ofMinutes(1);

  private final AtomicLong clock = new AtomicLong();

  @Test
  void anEstimatorThatIgnoresInterruptsIsLeftBehind() {
    Semaphore gate = new Semaphore(0);
    TimeLimitedEstimator hanging =
        timeLimited(
            (spark, comet, builtIn) -> {
              gate.acquireUninterruptibly();
              return Optional.of(builtIn);
            });
    assertThat(ask(hanging, Duration.ofMillis(20))).isEmpty();
    gate.release(2);
    assertThat(ask(hanging, AMPLE)).contains(BUILT_IN);
  }

  @Test
  void anEstimatorThatIsSlowToStartIsNotInterrupted() throws Exception {
    Semaphore gate = new Semaphore(0);
    Semaphore started = new Semaphore(0);
    EstimatorFactory slow =
        deadline -> {
          gate.acquire();
          started.release();
          return (spark, comet, builtIn) -> Optional.empty();
        };
    // A thread that has not begun by the deadline never does.
    for (int attempt = 0; attempt < 100 && !gate.hasQueuedThreads(); attempt++) {
      assertThat(
              ask(
                  new TimeLimitedEstimator("test", slow, clock::get, () -> {}, new Log()),
                  Duration.ofMillis(200)))
          .isEmpty();
    }

    gate.release();
    assertThat(started.tryAcquire(1, MINUTES)).isTrue();
  }

  @Test
  void threeFailuresInARowEarnARestOfAMinute() {
    AtomicInteger calls = new AtomicInteger();
    TimeLimitedEstimator flaky =
        timeLimited(
            (spark, comet, builtIn) -> {
              if (calls.incrementAndGet() <= 4) {
                throw new StackOverflowError();
              }
              return Optional.of(builtIn);
            });
    for (int expected : new int[] {3, 4}) {
      for (int query = 0; query < 10; query++) {
        assertThat(ask(flaky, AMPLE)).isEmpty();
      }
      assertThat(calls).hasValue(expected);
      clock.addAndGet(MINUTES.toNanos(1));
    }
    assertThat(ask(flaky, AMPLE)).isPresent();
    assertThat(ask(flaky, AMPLE)).isPresent();
  }

  @Test
  void abstainingIsNoFailure() {
    AtomicInteger calls = new AtomicInteger();
    TimeLimitedEstimator shy =
        timeLimited(
            (spark, comet, builtIn) ->
                Optional.of(builtIn).filter(any -> calls.incrementAndGet() > 5));
    for (int query = 0; query < 5; query++) {
      assertThat(ask(shy, AMPLE)).isEmpty();
    }
    assertThat(ask(shy, AMPLE)).isPresent();
  }

  @Test
  void aCancelledQueryStaysCancelled() {
    TimeLimitedEstimator waiting =
        new TimeLimitedEstimator(
            "test",
            deadline -> {
              new Semaphore(0).acquire();
              return null;
            },
            clock::get,
            () -> {},
            new Log());
    Thread.currentThread().interrupt();
    assertThat(ask(waiting, AMPLE)).isEmpty();
    assertThat(Thread.interrupted()).isTrue();
  }

  private TimeLimitedEstimator timeLimited(CostEstimator estimator) {
    return new TimeLimitedEstimator("test", deadline -> estimator, clock::get, () -> {}, new Log());
  }

  private static Optional<Estimate> ask(TimeLimitedEstimator estimator, Duration deadline) {
    return estimator.estimate(() -> PLAN, PLAN, BUILT_IN, deadline);
  }
}
