package dev.graft.apps.session;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Spark on two local cores, bound to loopback, with all its files in one directory. */
public final class LocalSpark {
  private LocalSpark() {}

  public static SparkSession.Builder plain(Path directory) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.local.dir", directory.resolve("local").toString())
        .config("spark.sql.warehouse.dir", directory.resolve("warehouse").toString());
  }

  public static SparkSession.Builder withComet(Path directory) {
    return plain(directory)
        .config("spark.plugins", "org.apache.spark.CometPlugin")
        .config(
            "spark.shuffle.manager",
            "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager")
        .config("spark.memory.offHeap.enabled", true)
        .config("spark.memory.offHeap.size", "4g");
  }
}
