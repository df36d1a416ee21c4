package dev.graft.agent.spark.gluten;

import dev.graft.api.internal.OwnerDefaultsProvider;
import java.util.Optional;

/** Gives {@code Declaration.read} the defaults of the Spark and Gluten that its thread sees. */
public final class RunningOwnerDefaults implements OwnerDefaultsProvider {
  @Override
  public Optional<String> defaultOf(String key) {
    return new OwnerDefaults(Thread.currentThread().getContextClassLoader()).defaultOf(key);
  }
}
