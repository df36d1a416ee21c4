package dev.graft.config;

import com.google.auto.value.AutoValue;
import java.util.Optional;

/** The one definition of a key, or of a family of keys if it ends in a {@code <placeholder>}. */
@AutoValue
public abstract class Setting<T> {
  Setting() {}

  public static <T> Setting<T> of(String key, ValueFormat<T> format, String description) {
    return new AutoValue_Setting<>(key, format, description, Optional.empty(), false);
  }

  public Setting<T> withDefault(T value) {
    return new AutoValue_Setting<>(key(), format(), description(), Optional.of(value), isStartUp());
  }

  /**
   * Puts the key out of a session's reach, as one that names code, an address or a path must be.
   */
  public Setting<T> atStartUp() {
    return new AutoValue_Setting<>(key(), format(), description(), defaultValue(), true);
  }

  /** The member of this family that has the given name in place of the placeholder. */
  public Setting<T> member(String name) {
    return new AutoValue_Setting<>(
        stem() + name, format(), description(), defaultValue(), isStartUp());
  }

  public abstract String key();

  public abstract ValueFormat<T> format();

  public abstract String description();

  public abstract Optional<T> defaultValue();

  public abstract boolean isStartUp();

  public boolean defines(String candidate) {
    return isFamily()
        ? candidate.startsWith(stem()) && candidate.length() > stem().length()
        : candidate.equals(key());
  }

  /** The key of this definition that is most like the given one. */
  String keyLike(String other) {
    return isFamily() && !other.endsWith(".")
        ? stem() + other.substring(other.lastIndexOf('.') + 1)
        : key();
  }

  boolean isFamily() {
    return key().endsWith(">");
  }

  String stem() {
    return key().substring(0, key().indexOf('<'));
  }
}
