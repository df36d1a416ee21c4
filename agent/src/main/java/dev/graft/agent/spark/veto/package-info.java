/**
 * The rules that keep a candidate from running a query. {@link
 * dev.graft.agent.spark.veto.VetoRules} lists them.
 */
@NullMarked
package dev.graft.agent.spark.veto;

import org.jspecify.annotations.NullMarked;
