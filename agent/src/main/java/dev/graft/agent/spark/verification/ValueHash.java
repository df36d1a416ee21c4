package dev.graft.agent.spark.verification;

import static java.util.Collections.singletonList;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/**
 * Writes the SQL that hashes a value. Spark's own hash takes all NaNs for one and both zeros for
 * one, but it skips nulls, and refuses maps.
 */
final class ValueHash {
  private ValueHash() {}

  /** The type under which the same rows are read, with names that need no quoting. */
  static DataType plainType(DataType type) {
    if (type instanceof UserDefinedType) {
      return plainType(((UserDefinedType<?>) type).sqlType());
    }
    if (type instanceof ArrayType) {
      return new ArrayType(plainType(((ArrayType) type).elementType()), true);
    }
    if (type instanceof MapType) {
      return new MapType(
          plainType(((MapType) type).keyType()), plainType(((MapType) type).valueType()), true);
    }
    if (type instanceof StructType) {
      StructType plain = new StructType();
      for (StructField field : ((StructType) type).fields()) {
        plain = plain.add(field(plain.length()), plainType(field.dataType()));
      }
      return plain;
    }
    return type;
  }

  static String field(int position) {
    return "f" + position;
  }

  /** Takes a plain type, and whether the order of an array's elements counts. */
  static String sql(String value, DataType type, boolean isOrdered) {
    List<String> parts = new ArrayList<>(singletonList(value + " IS NULL"));
    // A name that no enclosing lambda has.
    String element = "e" + type.catalogString().length();
    if (type instanceof ArrayType) {
      String hashes = each(value, element, ((ArrayType) type).elementType(), isOrdered);
      parts.add(isOrdered ? hashes : "sort_array(" + hashes + ")");
    } else if (type instanceof MapType) {
      String entry =
          "xxhash64("
              + sql(element + ".key", ((MapType) type).keyType(), isOrdered)
              + ", "
              + sql(element + ".value", ((MapType) type).valueType(), isOrdered)
              + ")";
      parts.add(
          "sort_array(transform(map_entries(" + value + "), " + element + " -> " + entry + "))");
    } else if (type instanceof StructType) {
      for (StructField field : ((StructType) type).fields()) {
        parts.add(sql(value + "." + field.name(), field.dataType(), isOrdered));
      }
    } else {
      parts.add(type.typeName().equals("variant") ? "to_json(" + value + ")" : value);
    }
    return "xxhash64(" + String.join(", ", parts) + ")";
  }

  private static String each(String array, String element, DataType type, boolean isOrdered) {
    return "transform(" + array + ", " + element + " -> " + sql(element, type, isOrdered) + ")";
  }
}
