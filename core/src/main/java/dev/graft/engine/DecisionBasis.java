package dev.graft.engine;

/** What decided the way that a query ran. */
public enum DecisionBasis {
  ESTIMATE,
  TRIAL,
  HISTORY,
  PIN,
  OBSERVE
}
