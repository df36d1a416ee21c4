/** Looks up a query's past, and records its runs. */
@NullMarked
package dev.graft.agent.spark.history;

import org.jspecify.annotations.NullMarked;
