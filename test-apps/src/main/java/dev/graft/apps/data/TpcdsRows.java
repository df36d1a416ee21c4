package dev.graft.apps.data;

import static java.util.Objects.requireNonNull;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.TPCDSSchema;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Turns the TPC-DS generator's text into Spark rows, in the schema that Spark's queries expect. */
final class TpcdsRows {
  private final Map<String, String> columns = new TreeMap<>();
  private final Map<String, String> partitionColumns = new TreeMap<>();

  /** The schema is a Scala trait, whose initialiser hands two maps to its setters. */
  TpcdsRows() {
    TPCDSSchema.$init$(
        (TPCDSSchema)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {TPCDSSchema.class},
                (proxy, setter, arguments) -> {
                  Map<String, String> target =
                      setter.getName().contains("Partition") ? partitionColumns : columns;
                  ((scala.collection.Map<?, ?>) arguments[0])
                      .foreach(entry -> target.put((String) entry._1(), entry._2().toString()));
                  return null;
                }));
  }

  List<String> tables() {
    return List.copyOf(columns.keySet());
  }

  /** The date key of a fact table. */
  Optional<String> partitionColumn(String table) {
    return Optional.ofNullable(partitionColumns.get(table))
        .map(list -> list.replaceAll(".*`(.+)`.*", "$1"));
  }

  Dataset<Row> generate(SparkSession spark, String table, double scaleFactor) {
    String ddl =
        requireNonNull(columns.get(table)).replaceAll("(?i)(var)?char\\(\\d+\\)", "string");
    StructType text = new StructType();
    List<Column> typed = new ArrayList<>();
    for (StructField field : StructType.fromDDL(ddl).fields()) {
      text = text.add(field.name(), DataTypes.StringType);
      typed.add(functions.col(field.name()).cast(field.dataType()));
    }
    List<Integer> parts = partitionColumns.containsKey(table) ? List.of(1, 2) : List.of(1);
    JavaRDD<Row> rows =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(parts, parts.size())
            .flatMap(part -> rows(table, scaleFactor, part, parts.size()));
    return spark.createDataFrame(rows, text).select(typed.toArray(Column[]::new));
  }

  private static Iterator<Row> rows(String name, double scaleFactor, int part, int parts) {
    Table table = Table.getTable(name);
    Session session =
        Session.getDefaultSession()
            .withScale(scaleFactor)
            .withTable(table)
            .withParallelism(parts)
            .withChunkNumber(part);
    return StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
        .filter(rows -> !rows.isEmpty())
        .map(rows -> RowFactory.create(rows.get(0).toArray()))
        .iterator();
  }
}
