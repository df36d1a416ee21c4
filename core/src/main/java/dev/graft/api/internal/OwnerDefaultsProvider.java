package dev.graft.api.internal;

import java.util.Optional;

/**
 * Gives the API the defaults of the running Spark and Gluten. The agent provides it as a service.
 */
public interface OwnerDefaultsProvider {
  Optional<String> defaultOf(String key);
}
