/** The command line. */
@NullMarked
package dev.graft.agent.cli;

import org.jspecify.annotations.NullMarked;
