package dev.graft.api;

/** What runs an operator or a query. */
public enum Engine {
  SPARK,
  COMET
}
