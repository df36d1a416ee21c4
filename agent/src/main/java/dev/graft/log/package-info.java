/** Graft's messages, written where Spark writes its own. */
@NullMarked
package dev.graft.log;

import org.jspecify.annotations.NullMarked;
