/** Describes a plan with its sizes: estimated, measured or bounded. */
@NullMarked
package dev.graft.agent.spark.size;

import org.jspecify.annotations.NullMarked;
