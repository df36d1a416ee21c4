package dev.graft.apps.benchmark;

import org.apache.spark.sql.SparkSession;

/** The ways to run a query that the benchmark compares. */
enum Contender {
  SPARK("spark.comet.enabled", false),
  COMET("spark.comet.enabled", true),
  /** Comet's own rule, from 1.0, that gives a stage with many transitions back to Spark. */
  REVERT("spark.comet.exec.transitionRevert.enabled", true),
  GRAFT("spark.comet.cbo.enabled", true);

  private final String key;
  private final boolean value;

  Contender(String key, boolean value) {
    this.key = key;
    this.value = value;
  }

  void applyTo(SparkSession spark) {
    for (Contender other : values()) {
      spark.conf().unset(other.key);
    }
    spark.conf().set(key, value);
  }
}
