/** The adapter to Gluten, whose two methods take and give Scala maps. */
@NullMarked
package dev.graft.agent.spark.gluten;

import org.jspecify.annotations.NullMarked;
