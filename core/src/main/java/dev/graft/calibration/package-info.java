/** Fits the prices of the cost model to timed probes. */
@NullMarked
package dev.graft.calibration;

import org.jspecify.annotations.NullMarked;
