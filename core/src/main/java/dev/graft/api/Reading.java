package dev.graft.api;

import com.google.auto.value.AutoValue;

/** The value of a declared setting, and where it came from. */
@AutoValue
public abstract class Reading {
  Reading() {}

  static Reading of(String value, String key, boolean isDefault) {
    return new AutoValue_Reading(value, key, isDefault);
  }

  /** The value as native code receives it. */
  public abstract String value();

  /** The key that was set, or the key whose default this is. */
  public abstract String key();

  /** Whether no key was set. */
  public abstract boolean isDefault();

  /** Leaves out the value, which may be a secret. */
  @Override
  public final String toString() {
    return isDefault() ? "the default of " + key() : "the value of " + key();
  }
}
