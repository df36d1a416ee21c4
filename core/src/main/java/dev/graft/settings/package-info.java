/** Typed settings, read from an ordered list of sources. */
@NullMarked
package dev.graft.settings;

import org.jspecify.annotations.NullMarked;
