package dev.graft.api;

/** When native code reads a setting, which decides the channels that carry it. */
public enum Mutability {
  /** Read for each query. It goes to Gluten's backend and session channels. */
  MODIFIABLE,
  /** Read once, at start-up. It goes to the backend channel only. */
  STATIC
}
