package dev.graft.agent.spark.size;

import com.google.auto.value.AutoValue;
import dev.graft.engine.cardinality.RowCounts;

/** How many rows an operator puts out, and over how many tasks and partitions. */
@AutoValue
abstract class OperatorSize {
  static OperatorSize of(double rows, double tasks) {
    return of(rows, tasks, tasks);
  }

  static OperatorSize of(double rows, double tasks, double partitions) {
    return new AutoValue_OperatorSize(
        RowCounts.bounded(rows),
        Math.max(1, RowCounts.bounded(tasks)),
        RowCounts.bounded(partitions),
        0,
        false,
        0,
        false);
  }

  /** The size of a source. */
  OperatorSize with(double files, boolean isUnknown) {
    return new AutoValue_OperatorSize(rows(), tasks(), partitions(), files, isUnknown, 0, false);
  }

  /** The size of a scan that need not read that share of its rows. */
  OperatorSize skipping(double share) {
    double read = Math.max(Math.min(1, rows()), rows() * (1 - share));
    return new AutoValue_OperatorSize(
        read, tasks(), partitions(), files(), isUnknown(), rows() - read, false);
  }

  /** The same size, with rows that go back to a measurement. */
  OperatorSize measuredAt(double rows) {
    return new AutoValue_OperatorSize(
        rows, tasks(), partitions(), files(), false, skippableRows(), true);
  }

  abstract double rows();

  abstract double tasks();

  abstract double partitions();

  abstract double files();

  abstract boolean isUnknown();

  abstract double skippableRows();

  abstract boolean isMeasured();
}
