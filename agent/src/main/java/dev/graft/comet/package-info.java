/** Where the choice of engine hooks in, and whether all those hooks are in place. */
@NullMarked
package dev.graft.comet;

import org.jspecify.annotations.NullMarked;
