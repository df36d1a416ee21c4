package dev.graft.estimator;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The user's estimators. Each keeps its record of failures for the life of the JVM. */
public final class Estimators {
  private static final Map<String, Guarded> BY_SETTING = new ConcurrentHashMap<>();

  private Estimators() {}

  /** Takes a class name or a URL. */
  public static Guarded named(String setting) {
    return BY_SETTING.computeIfAbsent(setting, Estimators::create);
  }

  private static Guarded create(String setting) {
    if (!setting.contains("://")) {
      return new Guarded(setting, new ClassEstimator(setting), System::nanoTime);
    }
    HttpEstimator remote = new HttpEstimator(setting);
    return new Guarded(remote.toString(), remote, System::nanoTime);
  }
}
