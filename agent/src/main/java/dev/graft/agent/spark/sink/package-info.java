/** Knows where a query's rows go, and what a failed attempt has left there. */
@NullMarked
package dev.graft.agent.spark.sink;

import org.jspecify.annotations.NullMarked;
