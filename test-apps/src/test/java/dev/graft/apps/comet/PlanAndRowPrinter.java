package dev.graft.apps.comet;

import dev.graft.apps.data.Queries;
import dev.graft.apps.data.Tables;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.session.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs queries under each of two settings, and prints the plan and rows of every run. */
public final class PlanAndRowPrinter {
  private PlanAndRowPrinter() {}

  /** Takes the data directory, the query names, a key, and its values for Spark and for Comet. */
  public static void main(String[] arguments) throws IOException {
    SparkSession spark =
        LocalSpark.withComet(Path.of("").toAbsolutePath())
            .config("spark.sql.shuffle.partitions", 4)
            // In step with the tables, so that all kinds of join occur and some are re-planned.
            .config("spark.sql.autoBroadcastJoinThreshold", "200k")
            .config("spark.sql.maxMetadataStringLength", 100_000)
            .config("spark.sql.debug.maxToStringFields", 1000)
            .getOrCreate();
    Tables.register(spark, Path.of(arguments[0]), 0.02);
    for (String name : arguments[1].split(",", -1)) {
      for (boolean adaptive : List.of(true, false)) {
        spark.conf().set("spark.sql.adaptive.enabled", adaptive);
        spark.conf().set(arguments[2], arguments[3]);
        System.out.println(run(spark, name, adaptive, "spark"));
        spark.conf().set(arguments[2], arguments[4]);
        System.out.println(run(spark, name, adaptive, "comet"));
      }
    }
    spark.stop();
  }

  private static Run run(SparkSession spark, String name, boolean adaptive, String engine) {
    Dataset<Row> query = spark.sql(Queries.text(name));
    // Ids differ from one planning to the next, and a lambda's name holds its address.
    String prepared =
        query.queryExecution().executedPlan().toString().replaceAll("0x\\w+|@\\w+|\\d+", "");
    List<Row> rows = query.collectAsList();
    return new Run(
        Run.label(name, adaptive, engine),
        prepared.replace('\n', ' '),
        // As a set, because the order in which stages finish decides which side is broadcast.
        new TreeSet<>(Plans.names(query)).toString(),
        rows.size()
            + " rows, hash "
            + rows.stream().mapToLong(row -> row.toString().hashCode()).sum());
  }

  record Run(String label, String preparedPlan, String finalOperators, String rows) {
    static String label(String query, boolean adaptive, String engine) {
      return query + (adaptive ? " adaptive " : " static ") + engine;
    }

    static Run parse(String line) {
      List<String> fields = Arrays.asList(line.split("\t", -1));
      return new Run(fields.get(0), fields.get(1), fields.get(2), fields.get(3));
    }

    @Override
    public String toString() {
      return String.join("\t", label, preparedPlan, finalOperators, rows);
    }
  }
}
