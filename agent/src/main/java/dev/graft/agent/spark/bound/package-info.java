/**
 * Upper bounds on the rows and bytes of a plan. Unlike an estimate, a bound is never too low, and
 * may be infinite.
 */
@NullMarked
package dev.graft.agent.spark.bound;

import org.jspecify.annotations.NullMarked;
