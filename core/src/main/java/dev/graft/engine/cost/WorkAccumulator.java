package dev.graft.engine.cost;

/** Takes the items of work that one operator does. */
interface WorkAccumulator {
  void add(Work work, double units);

  /** Work that only Comet does. */
  void addCometOnly(Work work, double units);

  void addExpression(String name, Work family, double units);

  void addTransition(double eightByteUnits);
}
