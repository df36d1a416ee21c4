package dev.graft.engine;

import com.google.auto.value.AutoValue;

/** A failure of the action that is being decided again. */
@AutoValue
public abstract class FailedAttempt {
  FailedAttempt() {}

  public static FailedAttempt of(Candidate candidate, Failure failure) {
    return new AutoValue_FailedAttempt(candidate, failure);
  }

  public abstract Candidate candidate();

  public abstract Failure failure();

  /** Completes "it". */
  public final String description() {
    return "failed on " + candidate().displayName() + " " + failure().description();
  }
}
