package dev.graft.agent.spark.calibration;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.ShutdownHookManager$;
import scala.runtime.BoxedUnit;

/** A new directory of tables, which goes when it is closed or the JVM is told to stop. */
final class ScratchDirectory implements AutoCloseable {
  /** After Spark has stopped its tasks, at 50, and before Hadoop closes its file systems. */
  private static final int SHUTDOWN_PRIORITY = 40;

  private final SparkSession spark;
  private final PrintWriter progress;
  private final FileSystem files;
  private final Path directory;

  ScratchDirectory(SparkSession spark, Optional<String> parent, PrintWriter progress)
      throws IOException {
    this.spark = spark;
    this.progress = progress;
    Path path =
        new Path(
            parent.orElse(spark.conf().get("spark.sql.warehouse.dir")),
            "graft-calibrate-" + UUID.randomUUID());
    files = path.getFileSystem(spark.sparkContext().hadoopConfiguration());
    directory = files.makeQualified(path);
    ShutdownHookManager$.MODULE$.addShutdownHook(
        SHUTDOWN_PRIORITY,
        () -> {
          close();
          return BoxedUnit.UNIT;
        });
    if (!files.mkdirs(directory)) {
      throw new IOException("cannot create " + directory);
    }
  }

  void createTable(String name, String format, String query) {
    spark
        .sql(query)
        .write()
        .format(format)
        .option("path", new Path(directory, name).toString())
        .saveAsTable(name);
    // Spark has no statistics for nested columns.
    boolean flat = !spark.table(name).schema().catalogString().matches("struct<.*<.*");
    spark.sql("ANALYZE TABLE " + name + " COMPUTE STATISTICS" + (flat ? " FOR ALL COLUMNS" : ""));
  }

  @Override
  public void close() {
    try {
      files.delete(directory, true);
    } catch (IOException e) {
      progress.println("Could not remove " + directory + ": " + e.getMessage());
    }
  }
}
