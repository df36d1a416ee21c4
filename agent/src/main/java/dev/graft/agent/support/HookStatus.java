package dev.graft.agent.support;

import dev.graft.engine.Feature;
import java.util.Map;
import java.util.Optional;

/** What became of the hooks of one instrumentation module. */
public interface HookStatus {
  /**
   * Loads every target as the given loader sees it, and tells why a hook that all features need is
   * missing, if one is.
   */
  Optional<String> missingHook(ClassLoader loader);

  /** The same for each feature that has hooks of its own. */
  Map<Feature, String> missingFeatures(ClassLoader loader);

  /** Whether this JVM has loaded any target, with or without its hooks. */
  boolean hasLoadedTarget();
}
