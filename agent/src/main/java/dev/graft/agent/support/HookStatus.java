package dev.graft.agent.support;

import java.util.Optional;

/** What became of the hooks of one instrumentation module. */
public interface HookStatus {
  /** Loads every target as the given loader sees it, and tells why a hook is missing, if one is. */
  Optional<String> missingHook(ClassLoader loader);

  /** Whether this JVM has loaded any target, with or without its hooks. */
  boolean hasLoadedTarget();
}
