package dev.graft.apps.session;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Spark on two local cores, bound to loopback, with all its files in one folder. */
public final class LocalSpark {
  private LocalSpark() {}

  public static SparkSession.Builder plain(Path folder) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.local.dir", folder.resolve("local").toString())
        .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString());
  }

  public static SparkSession.Builder withComet(Path folder) {
    return plain(folder)
        .config("spark.plugins", "org.apache.spark.CometPlugin")
        .config(
            "spark.shuffle.manager",
            "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager")
        .config("spark.memory.offHeap.enabled", true)
        .config("spark.memory.offHeap.size", "4g");
  }
}
