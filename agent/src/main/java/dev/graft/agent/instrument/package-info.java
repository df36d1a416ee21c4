/**
 * Weaves hooks into Spark, Comet and Gluten with Byte Buddy. Each target has one module, whose
 * nested advice classes only call the runtime.
 */
@NullMarked
package dev.graft.agent.instrument;

import org.jspecify.annotations.NullMarked;
