/**
 * What both features use and that needs no Spark: the log, threads, and the file that the agent was
 * given.
 */
@NullMarked
package dev.graft.agent.support;

import org.jspecify.annotations.NullMarked;
