package dev.graft.agent.spark.veto;

import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/** The memory that the driver and the executors have. */
public final class ClusterMemory {
  /** The bytes that Spark itself sets aside. */
  public static final double RESERVED_HEAP = 300 << 20;

  private ClusterMemory() {}

  /** The off-heap bytes of one task. */
  public static double offHeapPerTask(SparkContext context) {
    return offHeapPerTask(
        context.conf(),
        Math.max(Runtime.getRuntime().availableProcessors(), context.defaultParallelism()));
  }

  /** An executor whose cores are not set has one on YARN and Kubernetes, and elsewhere all. */
  static double offHeapPerTask(SparkConf conf, int allCores) {
    String master = conf.get("spark.master");
    int unstated = master.startsWith("yarn") || master.startsWith("k8s:") ? 1 : allCores;
    int cores = isLocal(conf) ? allCores : conf.getInt("spark.executor.cores", unstated);
    return conf.getBoolean("spark.memory.offHeap.enabled", false)
        ? (double) conf.getSizeAsBytes("spark.memory.offHeap.size", "0") / cores
        : 0;
  }

  public static double driverHeap() {
    return (double) Runtime.getRuntime().maxMemory();
  }

  public static double executorHeap(SparkContext context) {
    return isLocal(context.conf()) ? driverHeap() : context.executorMemory() * (double) (1 << 20);
  }

  private static boolean isLocal(SparkConf conf) {
    return conf.get("spark.master").matches("local(\\[.*)?");
  }
}
