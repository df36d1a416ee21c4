package dev.graft.api;

/** Spark's data types, grouped by what they cost to handle. */
public enum ValueType {
  /** A whole number of up to 32 bits. */
  INTEGER,
  /** A whole number of 64 bits, as identifiers tend to be. */
  LONG,
  /** Any other value that fits a machine word: a float, date, boolean or short decimal. */
  FIXED,
  /** A decimal of more than 18 digits, which Spark computes with objects. */
  WIDE_DECIMAL,
  /** A string or binary value. */
  TEXT,
  /** A struct, array or map. */
  NESTED
}
