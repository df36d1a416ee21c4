package dev.graft.decision;

import com.google.auto.value.AutoValue;
import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.settings.Settings;

/** The choice of engine for one query, and the grounds for it. */
@AutoValue
public abstract class Decision {
  Decision() {}

  public static Decision of(Operator plan, Estimate estimate, String estimator, Settings settings) {
    return new AutoValue_Decision(
        plan,
        estimate,
        estimator,
        settings.get(DecisionKeys.MODE),
        settings.get(DecisionKeys.THRESHOLD));
  }

  abstract Operator plan();

  abstract Estimate estimate();

  abstract String estimator();

  abstract Mode mode();

  abstract double threshold();

  /** The engine that runs the query. */
  public Engine engine() {
    return mode() == Mode.CHOOSE ? preferred() : mode().defaultEngine();
  }

  /** The engine that the estimate and the threshold pick. */
  Engine preferred() {
    return estimate().speedup() < threshold() ? Engine.SPARK : Engine.COMET;
  }
}
