package dev.graft.gluten;

import dev.graft.api.Declaration;
import dev.graft.api.Mutability;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tells a session that it changed a key which native code has read for good. */
final class StaticConfWatcher {
  private final Map<String, Integer> hashes = new HashMap<>();

  /** Takes the settings of the first backend delivery. */
  StaticConfWatcher(Map<String, String> conf) {
    conf.forEach((key, value) -> hashes.put(key, Objects.hashCode(value)));
  }

  void warnOfChanges(
      Map<String, String> session, List<Declaration> declarations, GlutenEnvironment environment) {
    for (Declaration declaration : declarations) {
      if (declaration.mutability() == Mutability.STATIC) {
        session.forEach(
            (key, value) -> {
              if (isAbout(declaration, key)
                  && !Objects.equals(hashes.get(key), Objects.hashCode(value))) {
                environment.warnOnce(
                    "graft: changing "
                        + key
                        + " has no effect on native code, which reads it only at start-up");
              }
            });
      }
    }
  }

  /** A fallback key is left out, as it has uses of its own. */
  private static boolean isAbout(Declaration declaration, String key) {
    return declaration.isPrefix()
        ? key.startsWith(declaration.key())
        : key.equals(declaration.key());
  }
}
