package dev.graft.agent.spark.gluten;

import static java.util.Objects.requireNonNull;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.api.internal.OwnerDefaultsProvider;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.internal.config.ConfigEntry$;
import org.apache.spark.sql.internal.SQLConf$;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Reads defaults from the entries of the running Spark and Gluten. It initialises none of Gluten's
 * conf objects, because that would change which keys count as static.
 */
public final class OwnerDefaults implements OwnerDefaultsProvider {
  /** Where Gluten keeps its entries from 1.6.0, and from 1.4.0. Before that they are Spark's. */
  private static final String[] TABLES = {
    "org.apache.gluten.config.ConfigRegistry$", "org.apache.gluten.config.ConfigEntry$"
  };

  private final @Nullable Object glutenTable;
  private final Map<String, Supplier<Optional<String>>> defaults = new ConcurrentHashMap<>();

  /** For {@code Declaration.read}, which gets the defaults that its thread sees. */
  public OwnerDefaults() {
    this(Thread.currentThread().getContextClassLoader());
  }

  OwnerDefaults(ClassLoader gluten) {
    glutenTable = ScalaReflection.firstObject(Arrays.asList(TABLES), gluten).orElse(null);
    // An entry exists once the object that declares it is initialised.
    requireNonNull(SQLConf$.MODULE$);
    requireNonNull(org.apache.spark.internal.config.package$.MODULE$);
  }

  @Override
  public Optional<String> defaultOf(String key) {
    Supplier<Optional<String>> known = defaults.get(key);
    if (known != null) {
      return known.get();
    }
    Object entry = glutenEntry(key).orElseGet(() -> ConfigEntry$.MODULE$.findEntry(key));
    if (entry == null) {
      return Optional.empty();
    }
    Optional<String> value = defaultOf(key, entry);
    // A computed default, such as the time zone, may change.
    boolean computed = entry.getClass().getName().endsWith("Function");
    defaults.put(key, computed ? () -> defaultOf(key, entry) : () -> value);
    return value;
  }

  private static Optional<String> defaultOf(String key, Object entry) {
    Optional<Object> fallback = ScalaReflection.find(entry, "fallback");
    if (fallback.isPresent()) {
      return defaultOf(key, fallback.get());
    }
    // Gluten hands its own keys over as converted, and Spark's as they are written.
    if (key.startsWith("spark.gluten.")) {
      return ScalaReflection.optional((Option<?>) ScalaReflection.call(entry, "defaultValue"))
          .map(Object::toString);
    }
    String written = ScalaReflection.call(entry, "defaultValueString").toString();
    return written.equals("<undefined>") ? Optional.empty() : Optional.of(written);
  }

  Optional<Object> glutenEntry(String key) {
    Optional<Object> found =
        glutenTable == null
            ? Optional.empty()
            : ScalaReflection.find(glutenTable, "findEntry", key);
    return found.flatMap(
        entry ->
            entry instanceof Option
                ? ScalaReflection.optional((Option<?>) entry).map(Object.class::cast)
                : Optional.of(entry));
  }
}
