/** Comet's opt-in switches, one class for each. A new switch is added to {@code CometSwitches}. */
@NullMarked
package dev.graft.agent.spark.tuning;

import org.jspecify.annotations.NullMarked;
