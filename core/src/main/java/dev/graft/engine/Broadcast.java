package dev.graft.engine;

import com.google.auto.value.AutoValue;

/** A join that a candidate makes a broadcast join, where Spark's threshold does not. */
@AutoValue
public abstract class Broadcast {
  Broadcast() {}

  public static Broadcast of(int join, boolean buildsLeft) {
    return new AutoValue_Broadcast(join, buildsLeft);
  }

  /** Its position among the joins of the optimized plan. */
  public abstract int join();

  public abstract boolean buildsLeft();
}
