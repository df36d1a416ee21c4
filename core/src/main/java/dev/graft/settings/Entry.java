package dev.graft.settings;

import com.google.auto.value.AutoValue;

/** A key and value as somebody wrote them, not yet checked. */
@AutoValue
public abstract class Entry {
  Entry() {}

  /** An entry from the start-up conf or a file, which {@code place} names for messages. */
  public static Entry atStartUp(String key, String value, String place) {
    return new AutoValue_Entry(key, value, place, false);
  }

  public static Entry inSession(String key, String value) {
    return new AutoValue_Entry(key, value, "the session", true);
  }

  public abstract String key();

  public abstract String value();

  public abstract String place();

  abstract boolean fromSession();
}
