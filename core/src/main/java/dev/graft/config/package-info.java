/** Typed settings, read from an ordered list of sources. */
@NullMarked
package dev.graft.config;

import org.jspecify.annotations.NullMarked;
