package dev.graft.gluten;

import java.util.Locale;

/** The deliberate differences from stock Gluten. Each is a section of {@code corrections.table}. */
public enum Correction {
  MUTABILITY,
  RESERVATION_BLOCK_SIZE,
  S3_INSTANCE_CREDENTIALS,
  SPILL_LIMITS,
  MAP_KEY_POLICY,
  AZURE_WRITER,
  S3_WRITER,
  S3_GLUTEN_NAMES,
  REDACTION,
  CLICKHOUSE_CONFIG,
  S3_LOG_LOCATION,
  SPILL_BUFFER_BYTES,
  TIME_PARSER_POLICY,
  GCS_START_UP,
  MEMORY_CAPACITY_RATIO,
  ASYNC_TIMEOUT,
  CUDF_TABLE_SCAN,
  SESSION_TIME_ZONE,
  DEAD_KEYS,
  VELOX_ONLY;

  /** The name that users write. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
