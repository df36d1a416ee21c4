/** Keeps histories in a directory of any Hadoop file system. */
@NullMarked
package dev.graft.agent.store;

import org.jspecify.annotations.NullMarked;
