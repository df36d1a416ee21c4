package dev.graft.api;

import java.util.Optional;
import java.util.function.Function;

/** Reaches the agent's reader of defaults by name, so that the API needs no Spark to link. */
final class RunningOwners {
  static final Function<String, Optional<String>> DEFAULTS = RunningOwners::defaultOf;

  private RunningOwners() {}

  private static Optional<String> defaultOf(String key) {
    try {
      Object value =
          Class.forName("dev.graft.spark.gluten.OwnerDefaults")
              .getMethod("forThisThread", String.class)
              .invoke(null, key);
      return Optional.ofNullable((String) value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the default of " + key + " needs graft.jar and Spark", e);
    }
  }
}
