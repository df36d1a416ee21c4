/** Rules that guess rows and tasks where Spark has no statistics. */
@NullMarked
package dev.graft.engine.cardinality;

import org.jspecify.annotations.NullMarked;
