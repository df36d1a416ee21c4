/** Rules that guess rows and tasks where Spark has no statistics. */
@NullMarked
package dev.graft.rows;

import org.jspecify.annotations.NullMarked;
