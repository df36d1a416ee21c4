/** Puts advice into named methods as their classes load, and records what it could not. */
@NullMarked
package dev.graft.weave;

import org.jspecify.annotations.NullMarked;
