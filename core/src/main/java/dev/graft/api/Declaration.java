package dev.graft.api;

import static java.util.Objects.requireNonNull;

import dev.graft.api.internal.OwnerDefaultsProvider;
import dev.graft.api.internal.Quantities;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says how one setting, or every setting under a prefix, reaches Gluten's native code. It is
 * immutable, and never registers the key with Spark.
 */
public final class Declaration {
  private static final Pattern NAME = Pattern.compile("[^\\s,<>]+");

  private final String key;
  private final Mutability mutability;
  private final String deliveredKey;
  private final boolean prefix;
  private final @Nullable String backend;
  private final List<String> keysRead;
  private final @Nullable String defaultValue;
  private final boolean ownerDefault;
  private final UnaryOperator<String> normalizer;
  private final String line;

  private Declaration(Builder builder) {
    key = builder.key;
    mutability = builder.mutability;
    deliveredKey = builder.deliveredKey == null ? key : builder.deliveredKey;
    prefix = builder.prefix;
    backend = builder.backend;
    defaultValue = builder.defaultValue;
    ownerDefault = builder.ownerDefault;
    normalizer = builder.normalizer;
    line = builder.line();

    List<String> keys = new ArrayList<>();
    if (!deliveredKey.equals(key)) {
      keys.add(deliveredKey);
    }
    keys.add(key);
    if (builder.fallback != null) {
      keys.add(builder.fallback);
    }
    keysRead = Collections.unmodifiableList(keys);
  }

  /** Starts a declaration that delivers the key as it is when set, and nothing when not. */
  public static Builder builder(String key, Mutability mutability) {
    return new Builder(name("the key", key), requireNonNull(mutability));
  }

  /** The key that users set, or the prefix of such keys. */
  public String key() {
    return key;
  }

  /** When native code reads it. */
  public Mutability mutability() {
    return mutability;
  }

  /** The key, or the prefix, that native code receives. */
  public String deliveredKey() {
    return deliveredKey;
  }

  /** Whether it stands for every key that starts with {@link #key}. */
  public boolean isPrefix() {
    return prefix;
  }

  /** The only backend that it applies to, if there is one. */
  public Optional<String> backend() {
    return Optional.ofNullable(backend);
  }

  /** The keys that may supply the value. The first that is set does. */
  public List<String> keysRead() {
    return keysRead;
  }

  /**
   * Reads the setting as it would be delivered, with defaults from the running Spark and Gluten.
   *
   * @throws IllegalArgumentException if the value is not a size or time that was declared
   * @throws IllegalStateException if an owner's default is needed, and this JVM lacks graft.jar or
   *     Spark
   */
  public Optional<Reading> read(Map<String, String> conf) {
    return read(conf, Declaration::runningOwnerDefault);
  }

  /** As {@link #read(Map)}, with a function that gives the owner's default of a key. */
  public Optional<Reading> read(
      Map<String, String> conf, Function<String, Optional<String>> ownerDefaults) {
    for (String candidate : keysRead) {
      String value = conf.get(candidate);
      if (value != null) {
        return Optional.of(Reading.of(normalize(value), candidate, false));
      }
    }
    if (ownerDefault) {
      String owned = keysRead.get(keysRead.size() - 1);
      return ownerDefaults.apply(owned).map(value -> Reading.of(normalize(value), owned, true));
    }
    return Optional.ofNullable(defaultValue).map(value -> Reading.of(normalize(value), key, true));
  }

  /** A value as native code receives it. */
  public String normalize(String value) {
    return requireNonNull(normalizer.apply(value), "the normalizer returned null");
  }

  /** Declarations are equal if they say the same, taking all own normalizers to be alike. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Declaration && line.equals(((Declaration) other).line);
  }

  @Override
  public int hashCode() {
    return line.hashCode();
  }

  /** The key and the declaration as one line, without a default's value, which may be a secret. */
  @Override
  public String toString() {
    return line.replaceFirst("(?s), default=.*", ", with a default");
  }

  private static Optional<String> runningOwnerDefault(String key) {
    try {
      return ServiceLoader.load(OwnerDefaultsProvider.class, Declaration.class.getClassLoader())
          .iterator()
          .next()
          .defaultOf(key);
    } catch (NoSuchElementException | ServiceConfigurationError | LinkageError e) {
      throw new IllegalStateException("the default of " + key + " needs graft.jar and Spark", e);
    }
  }

  private static String name(String what, String text) {
    if (!NAME.matcher(text).matches()) {
      throw new IllegalArgumentException(what + " must be one word");
    }
    return text;
  }

  /**
   * Each method matches an option of the one-line form, and throws if it contradicts an earlier
   * one.
   */
  public static final class Builder {
    private final String key;
    private final Mutability mutability;
    private @Nullable String deliveredKey;
    private boolean prefix;
    private @Nullable String backend;
    private @Nullable String fallback;
    private @Nullable String defaultValue;
    private boolean ownerDefault;
    private UnaryOperator<String> normalizer = UnaryOperator.identity();
    private @Nullable String normalizerOption;

    private Builder(String key, Mutability mutability) {
      this.key = key;
      this.mutability = mutability;
    }

    /** {@code as=}: delivers it under another name. A value set under that name itself wins. */
    public Builder deliverAs(String name) {
      deliveredKey = once("as=", deliveredKey, name);
      return this;
    }

    /** {@code prefix}: declares every key that starts with this one. */
    public Builder prefix() {
      prefix = true;
      return this;
    }

    /** {@code backend=}: applies to that backend only, {@code velox} or {@code ch}. */
    public Builder backend(String name) {
      backend = once("backend=", backend, name);
      return this;
    }

    /** {@code fallback=}: an unset key delivers the value of another key. */
    public Builder fallback(String otherKey) {
      fallback = once("fallback=", fallback, otherKey);
      return this;
    }

    /** {@code default=}: with no key set, delivers this value. */
    public Builder defaultValue(String value) {
      requireNoDefault();
      defaultValue = requireNonNull(value);
      return this;
    }

    /**
     * {@code owner-default}: with no key set, delivers the default that the running Spark or Gluten
     * has for the fallback key, or for the key itself if it has no fallback.
     */
    public Builder ownerDefault() {
      requireNoDefault();
      ownerDefault = true;
      return this;
    }

    /** {@code bytes}: delivers a size such as {@code 8m} as a count of bytes. */
    public Builder bytes() {
      return bytes("b");
    }

    /** {@code bytes=}: as {@link #bytes()}, where a bare number is in the unit: k, m, g, t or p. */
    public Builder bytes(String unit) {
      long bytes = Quantities.bytesPer(unit);
      return normalize("bytes=" + unit, size -> Long.toString(Quantities.size(size, bytes, 1)));
    }

    /** {@code time=}: delivers a time as a count of the unit: us, ms, s, min, h or d. */
    public Builder time(String unit) {
      TimeUnit parsed = Quantities.timeUnit(unit);
      return normalize("time=" + unit, time -> Long.toString(Quantities.time(time, parsed)));
    }

    /** {@code upper-case}. */
    public Builder upperCase() {
      return normalize("upper-case", value -> value.toUpperCase(Locale.ROOT));
    }

    /** {@code lower-case}. */
    public Builder lowerCase() {
      return normalize("lower-case", value -> value.toLowerCase(Locale.ROOT));
    }

    /** {@code unit=}: appends the unit to a bare number, and leaves any other value as it is. */
    public Builder unit(String unit) {
      if (!unit.matches("[A-Za-z]+")) {
        throw new IllegalArgumentException("a unit must be letters, such as B or ms");
      }
      return normalize("unit=" + unit, value -> Quantities.withUnit(value, unit));
    }

    /** Delivers what the function makes of a value or default. It must be quick and thread-safe. */
    public Builder normalize(UnaryOperator<String> function) {
      return normalize("own-normalizer", requireNonNull(function));
    }

    private Builder normalize(String option, UnaryOperator<String> function) {
      normalizerOption = once("a normalizer", normalizerOption, option);
      normalizer = function;
      return this;
    }

    /**
     * Returns the declaration.
     *
     * @throws IllegalArgumentException if a prefix has a default or a fallback, or if the
     *     normalizer rejects the default
     */
    public Declaration build() {
      if (prefix && (fallback != null || defaultValue != null || ownerDefault)) {
        throw new IllegalArgumentException("a prefix can have no default and no fallback");
      }
      Declaration declaration = new Declaration(this);
      if (defaultValue != null) {
        declaration.normalize(defaultValue);
      }
      return declaration;
    }

    private void requireNoDefault() {
      if (defaultValue != null || ownerDefault) {
        throw new IllegalArgumentException("a default is given twice");
      }
    }

    private static String once(String what, @Nullable String earlier, String value) {
      if (earlier != null) {
        throw new IllegalArgumentException(what + " is given twice");
      }
      return name(what, value);
    }

    private String line() {
      return key
          + " "
          + mutability.name().toLowerCase(Locale.ROOT)
          + (prefix ? ", prefix" : "")
          + option("backend=", backend)
          + option("as=", deliveredKey)
          + option("", normalizerOption)
          + option("fallback=", fallback)
          + (ownerDefault ? ", owner-default" : "")
          + option("default=", defaultValue);
    }

    private static String option(String name, @Nullable String value) {
      return value == null ? "" : ", " + name + value;
    }
  }
}
