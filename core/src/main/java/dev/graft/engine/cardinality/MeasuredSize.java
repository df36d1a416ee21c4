package dev.graft.engine.cardinality;

import com.google.auto.value.AutoValue;

/** What one operator put out in a run. */
@AutoValue
public abstract class MeasuredSize {
  MeasuredSize() {}

  public static MeasuredSize of(double rows, double bytes, double sourceRows) {
    return new AutoValue_MeasuredSize(rows, bytes, sourceRows);
  }

  public abstract double rows();

  /** Spark and Comet count the bytes of a shuffle only. For any other operator this is 0. */
  public abstract double bytes();

  /** The estimated rows of the sources below it at the time, by which it is scaled. */
  public abstract double sourceRows();

  /** Its size if it grows with its sources. */
  public MeasuredSize scaledTo(double sourceRows) {
    // A history stores whole numbers.
    double growth = Math.max(1, Math.rint(sourceRows)) / Math.max(1, Math.rint(sourceRows()));
    return of(RowCounts.bounded(rows() * growth), RowCounts.bounded(bytes() * growth), sourceRows);
  }
}
