package dev.graft.engine;

import com.google.auto.value.AutoValue;

/** A join that a candidate makes a broadcast join, where Spark's threshold does not. */
@AutoValue
public abstract class Broadcast {
  Broadcast() {}

  public static Broadcast of(int join, boolean buildsLeft, long maxBytes) {
    return new AutoValue_Broadcast(join, buildsLeft, maxBytes);
  }

  /** Its position among the joins of the optimized plan, from the top down. */
  public abstract int join();

  public abstract boolean buildsLeft();

  /** If the build side turns out larger as the query runs, it is not broadcast after all. */
  public abstract long maxBytes();
}
