package dev.graft.agent.estimator;

import dev.graft.agent.support.Log;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The user's estimators. Each keeps its record of failures for the life of the JVM. */
public final class Estimators {
  private final Map<String, TimeLimitedEstimator> bySetting = new ConcurrentHashMap<>();
  private final Runnable onFailure;
  private final Log log;

  public Estimators(Runnable onFailure, Log log) {
    this.onFailure = onFailure;
    this.log = log;
  }

  /** Takes a class name or a URL. */
  public TimeLimitedEstimator named(String setting) {
    return bySetting.computeIfAbsent(setting, this::create);
  }

  private TimeLimitedEstimator create(String setting) {
    EstimatorFactory factory =
        setting.contains("://") ? new HttpEstimator(setting) : new ClassEstimator(setting);
    return new TimeLimitedEstimator(factory.toString(), factory, System::nanoTime, onFailure, log);
  }
}
