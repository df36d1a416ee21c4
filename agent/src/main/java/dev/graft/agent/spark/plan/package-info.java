/** Describes Spark's physical plans in the API's terms. */
@NullMarked
package dev.graft.agent.spark.plan;

import org.jspecify.annotations.NullMarked;
