package dev.graft.api;

/** What an operator does, whichever engine runs it. Later releases may add kinds. */
public enum OperatorKind {
  /** Reads a columnar source. Its expressions are the filters pushed into it. */
  SCAN,
  /** Reads files that must be parsed row by row, such as CSV and JSON. */
  TEXT_SCAN,
  FILTER,
  PROJECT,
  AGGREGATE,
  /** Probes a broadcast table, its second input, with the rows of its first. */
  BROADCAST_JOIN,
  /** Builds a table per partition from its second input, and probes it with its first. */
  HASH_JOIN,
  MERGE_JOIN,
  /** Compares every pair of rows. */
  LOOP_JOIN,
  /** Sorts its input, or keeps the first rows of a sort order. */
  SORT,
  /** A shuffle that writes the format that it reads. */
  EXCHANGE,
  /** Comet's JVM columnar shuffle, which turns them into columns as it writes. */
  ROW_EXCHANGE,
  BROADCAST,
  WINDOW,
  GENERATE,
  EXPAND,
  /** A change between rows and columns. */
  TRANSITION,
  /** Reads the result of an exchange that stands elsewhere in the plan. It has no inputs. */
  REUSE,
  /** Anything else: a limit, a union, a write, a cached table, a range. */
  OTHER
}
