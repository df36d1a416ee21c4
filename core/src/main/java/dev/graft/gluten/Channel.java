package dev.graft.gluten;

import java.util.Locale;

/** The two ways in which settings reach Gluten's native code. */
public enum Channel {
  /** {@code getNativeBackendConf}, at start-up. ClickHouse also calls it for each task. */
  BACKEND,
  /** {@code getNativeSessionConf}, several times for each task. */
  SESSION;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
