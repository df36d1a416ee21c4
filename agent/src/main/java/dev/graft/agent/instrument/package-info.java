/**
 * Weaves hooks into Spark, Comet and Gluten with Byte Buddy. Each target has one module, which
 * lists its classes and their hooks. Advice only calls the runtime.
 */
@NullMarked
package dev.graft.agent.instrument;

import org.jspecify.annotations.NullMarked;
