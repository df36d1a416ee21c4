/** Where declarations of Gluten's native settings come from: built in, settings and other jars. */
@NullMarked
package dev.graft.gluten;

import org.jspecify.annotations.NullMarked;
