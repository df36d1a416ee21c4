package dev.graft.config;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one definition of a key, or of a family of keys if it ends in a {@code <placeholder>}. */
public final class Setting<T> {
  private final String key;
  private final ValueFormat<T> format;
  private final String description;
  private final @Nullable T defaultValue;
  private final boolean startUp;

  private Setting(
      String key,
      ValueFormat<T> format,
      String description,
      @Nullable T defaultValue,
      boolean startUp) {
    this.key = key;
    this.format = format;
    this.description = description;
    this.defaultValue = defaultValue;
    this.startUp = startUp;
  }

  public static <T> Setting<T> of(String key, ValueFormat<T> format, String description) {
    return new Setting<>(key, format, description, null, false);
  }

  public Setting<T> withDefault(T value) {
    return new Setting<>(key, format, description, value, startUp);
  }

  /**
   * Puts the key out of a session's reach, as one that names code, an address or a path must be.
   */
  public Setting<T> atStartUp() {
    return new Setting<>(key, format, description, defaultValue, true);
  }

  /** The member of this family that has the given name in place of the placeholder. */
  public Setting<T> member(String name) {
    return new Setting<>(stem() + name, format, description, defaultValue, startUp);
  }

  public String key() {
    return key;
  }

  public ValueFormat<T> format() {
    return format;
  }

  public String description() {
    return description;
  }

  public Optional<T> defaultValue() {
    return Optional.ofNullable(defaultValue);
  }

  public boolean isStartUp() {
    return startUp;
  }

  public boolean defines(String candidate) {
    return isFamily()
        ? candidate.startsWith(stem()) && candidate.length() > stem().length()
        : candidate.equals(key);
  }

  /** The key of this definition that is most like the given one. */
  String keyLike(String other) {
    return isFamily() && !other.endsWith(".")
        ? stem() + other.substring(other.lastIndexOf('.') + 1)
        : key;
  }

  boolean isFamily() {
    return key.endsWith(">");
  }

  String stem() {
    return key.substring(0, key.indexOf('<'));
  }
}
