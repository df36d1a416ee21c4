/** The hooks in Gluten, and their status. */
@NullMarked
package dev.graft.gluten;

import org.jspecify.annotations.NullMarked;
