package dev.graft.agent.support;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Rests a service that keeps failing, so that not every query pays for it. */
public final class CircuitBreaker {
  private static final int FAILURES_BEFORE_REST = 3;
  private static final Duration REST = Duration.ofMinutes(1);

  private final LongSupplier nanoClock;

  private int failures;
  private long lastAttempt;

  public CircuitBreaker(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /** After a rest, one query tries while the others go on without it. */
  public synchronized boolean mayTry() {
    long now = nanoClock.getAsLong();
    if (failures >= FAILURES_BEFORE_REST && now - lastAttempt < REST.toNanos()) {
      return false;
    }
    lastAttempt = now;
    return true;
  }

  public synchronized void succeeded() {
    failures = 0;
  }

  /** Returns whether this failure begins the rest. */
  public synchronized boolean failed() {
    return ++failures == FAILURES_BEFORE_REST;
  }
}
