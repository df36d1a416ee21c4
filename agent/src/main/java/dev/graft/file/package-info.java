/** The settings file that was given with the agent. */
@NullMarked
package dev.graft.file;

import org.jspecify.annotations.NullMarked;
