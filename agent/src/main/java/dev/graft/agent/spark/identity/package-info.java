/** Names queries and operators. A history stores these names, so they must not change. */
@NullMarked
package dev.graft.agent.spark.identity;

import org.jspecify.annotations.NullMarked;
