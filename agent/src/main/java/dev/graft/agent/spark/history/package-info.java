/** Recognises Spark's queries, and measures their runs. */
@NullMarked
package dev.graft.agent.spark.history;

import org.jspecify.annotations.NullMarked;
