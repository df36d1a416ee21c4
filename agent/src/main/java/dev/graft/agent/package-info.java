/** The entry point that the JVM calls. */
@NullMarked
package dev.graft.agent;

import org.jspecify.annotations.NullMarked;
