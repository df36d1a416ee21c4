/** Only this package and those below it know Spark's types. Here is what they share. */
@NullMarked
package dev.graft.agent.spark;

import org.jspecify.annotations.NullMarked;
