package dev.graft.gluten;

import dev.graft.api.Mutability;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The two ways in which settings reach Gluten's native code. */
public enum Channel {
  /** {@code getNativeBackendConf}, at start-up. ClickHouse also calls it for each task. */
  BACKEND,
  /** {@code getNativeSessionConf}, several times for each task. */
  SESSION;

  static Set<Channel> of(Mutability mutability) {
    return mutability == Mutability.STATIC ? EnumSet.of(BACKEND) : EnumSet.of(BACKEND, SESSION);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
