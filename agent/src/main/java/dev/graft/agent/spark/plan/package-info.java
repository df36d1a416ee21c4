/** Reads and rewrites Spark's plans. */
@NullMarked
package dev.graft.agent.spark.plan;

import org.jspecify.annotations.NullMarked;
