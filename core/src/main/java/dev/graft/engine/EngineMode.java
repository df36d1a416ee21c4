package dev.graft.engine;

import dev.graft.api.Engine;

/** What becomes of an estimate. */
public enum EngineMode {
  CHOOSE,
  OBSERVE,
  SPARK,
  COMET;

  public boolean pins() {
    return this == SPARK || this == COMET;
  }

  /** The engine that runs a query unless an estimate says otherwise. */
  public Engine defaultEngine() {
    return this == SPARK ? Engine.SPARK : Engine.COMET;
  }
}
