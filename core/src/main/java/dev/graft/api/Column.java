package dev.graft.api;

import com.google.auto.value.AutoValue;

/** One column of an operator's output. */
@AutoValue
public abstract class Column {
  Column() {}

  /** Returns a column whose values take the given bytes on average. */
  public static Column of(ValueType type, double bytes) {
    return new AutoValue_Column(type, Values.amount("bytes", bytes));
  }

  /** The type of its values. */
  public abstract ValueType type();

  /** The average size of a value. */
  public abstract double bytes();
}
