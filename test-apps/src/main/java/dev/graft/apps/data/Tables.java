package dev.graft.apps.data;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;

/** The tables and functions that {@link Queries} need, generated on first use. */
public final class Tables {
  private static final String ORDERS_NESTED =
      """
      SELECT o_orderkey, o_custkey, named_struct('clerk', o_clerk, 'day', o_orderdate) AS head,
             map('priority', o_orderpriority, 'status', o_orderstatus) AS attrs, lines
      FROM orders JOIN (
        SELECT l_orderkey, sort_array(collect_list(named_struct(
                 'n', l_linenumber, 'part', l_partkey, 'qty', l_quantity, 'mode', l_shipmode)))
               AS lines
        FROM lineitem WHERE l_orderkey % 3 = 0 GROUP BY l_orderkey) ON o_orderkey = l_orderkey
      """;
  private static final String SMALL_FILES =
      """
      SELECT /*+ REPARTITION(512) */ l_orderkey, l_partkey, l_suppkey
      FROM lineitem WHERE l_linenumber = 1
      """;

  private static final String ORDERS_DEEP =
      """
      SELECT o_orderkey, o_custkey, head, attrs,
        transform(lines, line -> named_struct('line', line, 'events', transform(sequence(1, 3),
          step -> named_struct('step', step, 'tags', array(line.mode, concat('step-', step)))))) AS lines
      FROM orders_nested WHERE o_orderkey % 2 = 0
      """;

  private final SparkSession spark;
  private final Path directory;

  private Tables(SparkSession spark, Path directory) {
    this.spark = spark;
    this.directory = directory;
  }

  /** Gives the session a view of each table, and writes those that {@code root} lacks. */
  public static void register(SparkSession spark, Path root, double scaleFactor)
      throws IOException {
    Path directory = Files.createDirectories(root.resolve("scale-" + scaleFactor));
    new Tables(spark, directory).register(scaleFactor);
  }

  /** The same for the tables that the ETL queries add to those of {@link #register}. */
  public static void registerEtl(SparkSession spark, Path root, double scaleFactor) {
    Tables tables = new Tables(spark, root.resolve("scale-" + scaleFactor));
    tables.copy("lineitem_json", "json", spark.table("lineitem").where("l_orderkey % 6 = 0"));
    tables.copy("lineitem_orc", "orc", spark.table("lineitem"));
    tables.derive("orders_deep", ORDERS_DEEP);
    String columns =
        IntStream.range(0, 40)
            .mapToObj(
                index ->
                    "pmod(xxhash64(o_orderkey, %1$d), 1000000) n%1$d, pmod(hash(o_orderkey, %1$d), 1000000) / 7e0 x%1$d, substr(md5(concat(o_orderkey, %1$d)), 1, 8) s%1$d"
                        .formatted(index))
            .collect(joining(", "));
    tables.derive(
        "orders_wide",
        "SELECT o_orderkey, o_custkey, " + columns + " FROM orders WHERE o_orderkey % 5 = 0");
  }

  /** The same for TPC-DS, whose fact tables are partitioned by day. */
  public static void registerTpcds(SparkSession spark, Path root, double scaleFactor)
      throws IOException {
    Path directory = Files.createDirectories(root.resolve("tpcds-scale-" + scaleFactor));
    new Tables(spark, directory).registerTpcds(scaleFactor);
  }

  private void registerTpcds(double scaleFactor) {
    TpcdsRows generator = new TpcdsRows();
    for (String name : generator.tables()) {
      if (isMissing(name)) {
        Dataset<Row> rows = generator.generate(spark, name, scaleFactor);
        save(
            name,
            generator
                .partitionColumn(name)
                .map(day -> rows.repartition(rows.col(day)).write().partitionBy(day))
                .orElseGet(rows::write));
      }
      spark.read().parquet(path(name)).createOrReplaceTempView(name);
    }
  }

  private void register(double scaleFactor) {
    for (TpchTable<?> table : TpchTable.getTables()) {
      String name = table.getTableName();
      if (isMissing(name)) {
        save(name, TpchRows.generate(spark, table, scaleFactor).write());
      }
      spark.read().parquet(path(name)).createOrReplaceTempView(name);
    }
    derive("orders_nested", ORDERS_NESTED);
    derive("lineitem_small_files", SMALL_FILES);

    copy("orders_csv", "csv", spark.table("orders"));
    spark.udf().register("plus_one", (UDF1<Long, Long>) value -> value + 1, LongType);
    spark
        .udf()
        .register(
            "shout", (UDF1<String, String>) text -> text.toUpperCase(Locale.ROOT), StringType);
  }

  private void copy(String name, String format, Dataset<Row> rows) {
    if (isMissing(name)) {
      save(name, rows.write().format(format));
    }
    spark
        .read()
        .format(format)
        .schema(rows.schema())
        .load(path(name))
        .createOrReplaceTempView(name);
  }

  private void derive(String name, String query) {
    if (isMissing(name)) {
      save(name, spark.sql(query).write());
    }
    spark.read().parquet(path(name)).createOrReplaceTempView(name);
  }

  private boolean isMissing(String name) {
    return !Files.exists(directory.resolve(name).resolve("_SUCCESS"));
  }

  private void save(String name, DataFrameWriter<Row> writer) {
    writer.mode("overwrite").save(path(name));
  }

  private String path(String name) {
    return directory.resolve(name).toString();
  }
}
