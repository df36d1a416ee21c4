package dev.graft.engine.cardinality;

/** How many tasks Spark will start, by the rules that it splits files and merges partitions by. */
public final class TaskCounts {
  private TaskCounts() {}

  public static double readingFiles(
      double files, double bytes, long openCost, long maxPartitionBytes, double cores) {
    double padded = bytes + files * openCost;
    double split =
        Math.max(
            1, Math.min((double) maxPartitionBytes, Math.max((double) openCost, padded / cores)));
    // A file that is smaller than a split is never shared, however much its opening is padded.
    return atLeastOne(Math.min(padded / split, files + Math.floor(bytes / split)));
  }

  /** The readers of a shuffle whose partitions AQE may merge. */
  public static double readingMerged(
      double partitions, double bytes, double leastBytes, double advisoryBytes, double cores) {
    double target = Math.max(Math.max(1, leastBytes), Math.min(advisoryBytes, bytes / cores));
    return atLeastOne(Math.min(partitions, bytes / target));
  }

  private static double atLeastOne(double tasks) {
    return Math.max(1, Math.ceil(RowCounts.bounded(tasks)));
  }
}
