package dev.graft.engine.cost;

/** Takes the items of work that one operator does. */
interface WorkAccumulator {
  void add(Work work, double units);

  /** Takes the work that only Comet does. */
  WorkAccumulator cometOnly();

  void addExpression(String name, Work family, double units);

  void addTransition(double eightByteUnits);
}
