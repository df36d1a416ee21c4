/** The built-in cost model: how much work an operator does, and its price on each engine. */
@NullMarked
package dev.graft.engine.cost;

import org.jspecify.annotations.NullMarked;
