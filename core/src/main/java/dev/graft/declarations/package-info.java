/** Where declarations of Gluten's native settings come from: built in, settings and other jars. */
@NullMarked
package dev.graft.declarations;

import org.jspecify.annotations.NullMarked;
