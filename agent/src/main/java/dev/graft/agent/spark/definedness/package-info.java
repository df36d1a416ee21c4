/** Finds what SQL leaves open in a result, for the vetoes and for verification alike. */
@NullMarked
package dev.graft.agent.spark.definedness;

import org.jspecify.annotations.NullMarked;
