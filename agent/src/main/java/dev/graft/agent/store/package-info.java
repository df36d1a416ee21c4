/** Keeps histories in a folder of any Hadoop file system. */
@NullMarked
package dev.graft.agent.store;

import org.jspecify.annotations.NullMarked;
