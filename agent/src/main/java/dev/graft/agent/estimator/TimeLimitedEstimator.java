package dev.graft.agent.estimator;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.graft.agent.support.CircuitBreaker;
import dev.graft.agent.support.DaemonThreads;
import dev.graft.agent.support.GraftException;
import dev.graft.agent.support.Log;
import dev.graft.api.CostEstimator;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Holds a user's estimator to a deadline, and rests it when it keeps failing. */
public final class TimeLimitedEstimator {
  /** An estimator that ignores interrupts can hold this many threads, and no more. */
  private static final int THREADS = 16;

  private final String name;
  private final EstimatorFactory external;
  private final CircuitBreaker breaker;
  private final Runnable onFailure;
  private final Log log;
  private final ThreadPoolExecutor threads = DaemonThreads.pool("graft-estimator", THREADS);

  TimeLimitedEstimator(
      String name, EstimatorFactory external, LongSupplier clock, Runnable onFailure, Log log) {
    this.onFailure = onFailure;
    this.log = log;
    this.name = name;
    this.external = external;
    this.breaker = new CircuitBreaker(clock);
  }

  /** Safe to show: a URL is cut after its port. */
  public String name() {
    return name;
  }

  /**
   * Returns nothing if the estimator abstains, fails or rests. Only an attempt needs Spark's plan.
   */
  public Optional<Estimate> estimate(
      Supplier<Operator> sparkPlan, Operator comet, Estimate builtIn, Duration deadline) {
    if (!breaker.mayTry()) {
      return Optional.empty();
    }
    Operator spark = sparkPlan.get();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    AtomicBoolean opened = new AtomicBoolean();
    FutureTask<Optional<Estimate>> answer =
        new FutureTask<>(
            () -> {
              Thread.currentThread().setContextClassLoader(loader);
              try {
                CostEstimator estimator = external.open(deadline);
                opened.set(true);
                return requireNonNull(
                    estimator.estimate(spark, comet, builtIn), "it returned null");
              } finally {
                Thread.currentThread().setContextClassLoader(null);
              }
            });
    threads.execute(answer);
    try {
      Optional<Estimate> estimate = answer.get(deadline.toNanos(), NANOSECONDS);
      breaker.succeeded();
      return estimate;
    } catch (TimeoutException e) {
      failed(new GraftException("it took longer than " + deadline.toMillis() + " ms"));
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      failed(cause instanceof InvocationTargetException ? requireNonNull(cause.getCause()) : cause);
    } catch (InterruptedException e) {
      // The query was cancelled, which is not a failure of the estimator.
      Thread.currentThread().interrupt();
    } finally {
      // One that is still loading its model may finish, for the sake of later queries.
      answer.cancel(opened.get());
      threads.remove(answer);
    }
    return Optional.empty();
  }

  private void failed(Throwable cause) {
    onFailure.run();
    log.exception(
        "graft's estimator " + name + " failed, so the built-in estimate decides",
        // Wrapped, or Log would take the estimator's interrupt for this thread's.
        cause instanceof InterruptedException ? new ExecutionException(cause) : cause);
    if (breaker.failed()) {
      log.warnOnce(
          "graft asks the estimator " + name + " only once a minute until it answers again");
    }
  }
}
