/** Compares a query's rows on Spark and on Comet, by digests that the executors compute. */
@NullMarked
package dev.graft.agent.spark.verification;

import org.jspecify.annotations.NullMarked;
