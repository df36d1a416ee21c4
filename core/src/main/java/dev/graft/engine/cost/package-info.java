/** The built-in cost model: how much work an operator does, and its cost on each engine. */
@NullMarked
package dev.graft.engine.cost;

import org.jspecify.annotations.NullMarked;
