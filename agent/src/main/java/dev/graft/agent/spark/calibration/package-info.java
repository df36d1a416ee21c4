/** Runs the calibration probes on a Spark with Comet. */
@NullMarked
package dev.graft.agent.spark.calibration;

import org.jspecify.annotations.NullMarked;
