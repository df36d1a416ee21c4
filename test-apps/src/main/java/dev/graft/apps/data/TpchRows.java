package dev.graft.apps.data;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.sql.Date;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Turns the TPC-H generator's entities into Spark rows. */
final class TpchRows {
  private TpchRows() {}

  static Dataset<Row> generate(SparkSession spark, TpchTable<?> table, double scaleFactor) {
    StructType schema = new StructType();
    for (TpchColumn<?> column : table.getColumns()) {
      schema = schema.add(column.getColumnName(), type(column));
    }
    // The table is not serialisable, so tasks look it up by name.
    String name = table.getTableName();
    List<Integer> parts = List.of(1, 2);
    JavaRDD<Row> rows =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(parts, parts.size())
            .flatMap(part -> rows(TpchTable.getTable(name), scaleFactor, part, parts.size()));
    return spark.createDataFrame(rows, schema);
  }

  private static <E extends TpchEntity> Iterator<Row> rows(
      TpchTable<E> table, double scaleFactor, int part, int parts) {
    return StreamSupport.stream(
            table.createGenerator(scaleFactor, part, parts).spliterator(), false)
        .map(
            entity ->
                RowFactory.create(
                    table.getColumns().stream().map(column -> value(column, entity)).toArray()))
        .iterator();
  }

  private static DataType type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataTypes.LongType;
      case INTEGER -> DataTypes.IntegerType;
      case DOUBLE -> DataTypes.createDecimalType(12, 2);
      case DATE -> DataTypes.DateType;
      case VARCHAR -> DataTypes.StringType;
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case DATE -> Date.valueOf(LocalDate.ofEpochDay(column.getDate(entity)));
      case VARCHAR -> column.getString(entity);
    };
  }
}
