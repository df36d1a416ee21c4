/** Watches what an execution makes visible, and tells whether it can be run again. */
@NullMarked
package dev.graft.agent.spark.retry;

import org.jspecify.annotations.NullMarked;
