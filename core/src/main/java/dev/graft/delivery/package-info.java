/** Selects, by the declarations, the settings that reach Gluten's native code. */
@NullMarked
package dev.graft.delivery;

import org.jspecify.annotations.NullMarked;
