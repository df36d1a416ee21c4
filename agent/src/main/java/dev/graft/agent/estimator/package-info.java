/** Finds the estimator that the settings ask for, and contains its failures. */
@NullMarked
package dev.graft.agent.estimator;

import org.jspecify.annotations.NullMarked;
