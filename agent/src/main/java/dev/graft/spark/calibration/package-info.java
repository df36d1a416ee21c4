/** Runs the calibration probes on a Spark with Comet. */
@NullMarked
package dev.graft.spark.calibration;

import org.jspecify.annotations.NullMarked;
