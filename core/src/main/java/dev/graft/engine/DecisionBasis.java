package dev.graft.engine;

/** What decided which candidate ran a query. */
public enum DecisionBasis {
  ESTIMATE,
  TRIAL,
  HISTORY,
  PIN,
  OBSERVE
}
