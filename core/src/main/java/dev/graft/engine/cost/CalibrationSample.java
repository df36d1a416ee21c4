package dev.graft.engine.cost;

import com.google.auto.value.AutoValue;
import dev.graft.api.Cost;
import dev.graft.api.Operator;

/** One probe: Comet's plan for it, and what it really cost on each engine. */
@AutoValue
public abstract class CalibrationSample {
  CalibrationSample() {}

  public static CalibrationSample of(String name, Operator plan, Cost measured) {
    return new AutoValue_CalibrationSample(name, plan, measured);
  }

  public abstract String name();

  public abstract Operator plan();

  public abstract Cost measured();
}
