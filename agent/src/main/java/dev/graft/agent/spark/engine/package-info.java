/** Takes a query from the hooks to a decision, and holds it to that decision. */
@NullMarked
package dev.graft.agent.spark.engine;

import org.jspecify.annotations.NullMarked;
