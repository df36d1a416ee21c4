/** Turns an estimate into a choice of engine, and puts the choice into words. */
@NullMarked
package dev.graft.decision;

import org.jspecify.annotations.NullMarked;
