package dev.graft.gluten;

import dev.graft.api.Declaration;
import dev.graft.api.Mutability;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Tells a session that it changed a key which native code has read for good. */
final class StaticConfWatcher {
  private final Map<String, Integer> hashes = new HashMap<>();
  private final GlutenEnvironment environment;

  /** Takes the settings of the first backend delivery. */
  StaticConfWatcher(Map<String, String> conf, GlutenEnvironment environment) {
    this.environment = environment;
    conf.forEach((key, value) -> hashes.put(key, Objects.hashCode(value)));
  }

  /** A fallback key is left out, as it has uses of its own. */
  void warnOfChanges(Declaration declaration, Map<String, String> session, Set<String> delivered) {
    if (declaration.mutability() != Mutability.STATIC) {
      return;
    }
    for (String key :
        declaration.isPrefix() ? session.keySet() : Collections.singleton(declaration.key())) {
      if (key.startsWith(declaration.key())
          && session.containsKey(key)
          && !delivered.contains(key)
          && !Objects.equals(hashes.get(key), Objects.hashCode(session.get(key)))) {
        environment.warnOnce(
            "graft: changing "
                + key
                + " has no effect on native code, which reads it only at start-up");
      }
    }
  }
}
