/** Turns an estimate into a choice of engine, and puts the choice into words. */
@NullMarked
package dev.graft.engine;

import org.jspecify.annotations.NullMarked;
