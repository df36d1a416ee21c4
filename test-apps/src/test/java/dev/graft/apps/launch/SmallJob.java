package dev.graft.apps.launch;

import dev.graft.apps.harness.Plans;
import dev.graft.apps.session.LocalSpark;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs the same query twice, and prints its result and engine each time. */
public final class SmallJob {
  private SmallJob() {}

  /**
   * Takes {@code plain}, {@code comet}, or Comet's jar, to load as {@code --jars} does. Further
   * arguments are statements to run after the first query.
   */
  public static void main(String[] arguments) throws IOException {
    Path directory = Path.of("").toAbsolutePath();
    SparkSession.Builder builder =
        arguments[0].equals("comet")
            ? LocalSpark.withComet(directory)
            : LocalSpark.plain(directory);
    if (arguments[0].endsWith(".jar")) {
      URL[] jars = {Path.of(arguments[0]).toUri().toURL()};
      Thread.currentThread().setContextClassLoader(new URLClassLoader(jars));
      // Comet's shuffle needs Spark's own loader.
      builder
          .config("spark.plugins", "org.apache.spark.CometPlugin")
          .config("spark.comet.exec.shuffle.enabled", false)
          .config("spark.comet.shuffle.enabled", false)
          .config("spark.memory.offHeap.enabled", true)
          .config("spark.memory.offHeap.size", "1g");
    }
    SparkSession spark = builder.getOrCreate();
    String table = directory.resolve("table").toString();
    spark.range(100).write().mode("overwrite").parquet(table);
    for (int run = 0; run < 2; run++) {
      Dataset<Row> query = spark.read().parquet(table).where("id > 9").selectExpr("sum(id)");
      System.out.println(
          query.collectAsList() + (Plans.usesComet(query) ? " on Comet" : " on Spark"));
      Stream.of(arguments).skip(1).forEach(spark::sql);
    }
    spark.stop();
  }
}
