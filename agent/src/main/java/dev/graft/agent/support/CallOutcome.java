package dev.graft.agent.support;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a hooked method returns, or else what it throws. */
public final class CallOutcome {
  public final @Nullable Object result;
  public final @Nullable Throwable thrown;

  public CallOutcome(@Nullable Object result, @Nullable Throwable thrown) {
    this.result = result;
    this.thrown = thrown;
  }

  /** Runs a second attempt. If that fails too, its exception carries the first as suppressed. */
  @SuppressWarnings("ReferenceEquality")
  public static CallOutcome ofRetry(Supplier<@Nullable Object> attempt, Throwable first) {
    try {
      return new CallOutcome(attempt.get(), null);
    } catch (Throwable second) {
      if (second != first) {
        second.addSuppressed(first);
      }
      return new CallOutcome(null, second);
    }
  }
}
