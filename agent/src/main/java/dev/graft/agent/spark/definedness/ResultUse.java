package dev.graft.agent.spark.definedness;

/** A use of a query's result that keeps its partitions, for work that Graft will not see. */
public enum ResultUse {
  RDD("it is read as an RDD"),
  CACHE("it is cached"),
  CHECKPOINT("it is checkpointed");

  public final String description;

  ResultUse(String description) {
    this.description = description;
  }
}
