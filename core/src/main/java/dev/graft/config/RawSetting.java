package dev.graft.config;

import com.google.auto.value.AutoValue;

/** A key and value as somebody wrote them, not yet checked. */
@AutoValue
public abstract class RawSetting {
  RawSetting() {}

  /** An entry from the start-up conf or a file, which {@code place} names for messages. */
  public static RawSetting atStartUp(String key, String value, String place) {
    return new AutoValue_RawSetting(key, value, place, false);
  }

  public static RawSetting inSession(String key, String value) {
    return new AutoValue_RawSetting(key, value, "the session", true);
  }

  public abstract String key();

  public abstract String value();

  public abstract String place();

  abstract boolean fromSession();
}
