/** Runs a failed query again. */
@NullMarked
package dev.graft.agent.spark.retry;

import org.jspecify.annotations.NullMarked;
