package dev.graft.engine.cardinality;

import com.google.auto.value.AutoValue;
import java.util.OptionalDouble;

/** What is known of a column's values where they enter the plan. */
@AutoValue
public abstract class ColumnStatistics {
  ColumnStatistics() {}

  public static ColumnStatistics of(
      double bytes, boolean isInteger, double sourceRows, OptionalDouble distinctValues) {
    return new AutoValue_ColumnStatistics(bytes, isInteger, sourceRows, distinctValues);
  }

  /** The average size of a value. */
  public abstract double bytes();

  abstract boolean isInteger();

  /** The rows of the table that it comes from, before any filter. */
  public abstract double sourceRows();

  /** From column statistics, if there are any. */
  abstract OptionalDouble distinctValues();

  double mostDistinctValues() {
    return Math.max(1, distinctValues().orElse(sourceRows()));
  }

  /** Integers tend to be keys, with a few rows for each value; other groups tend to be labels. */
  double likelyDistinctValues() {
    return Math.max(
        1, distinctValues().orElse(isInteger() ? sourceRows() / 10 : Math.sqrt(sourceRows())));
  }
}
