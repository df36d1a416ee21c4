package dev.graft.engine.history;

import com.google.auto.value.AutoValue;

/** What must be the same, beside the fingerprint, for rows that have agreed once to agree again. */
@AutoValue
public abstract class VerdictKey {
  /** The variant of a verdict that an earlier release has stored. No query has it. */
  public static final int UNKNOWN_VARIANT = -1;

  VerdictKey() {}

  public static VerdictKey of(int settings, int variant) {
    return new AutoValue_VerdictKey(settings, variant);
  }

  /** A checksum of those of the session's settings that can change an answer. */
  public abstract int settings();

  /** A checksum of what the fingerprint leaves out, such as literals, apart from ordinary dates. */
  public abstract int variant();
}
