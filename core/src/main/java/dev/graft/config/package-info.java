/** The catalog of every feature's settings. */
@NullMarked
package dev.graft.config;

import org.jspecify.annotations.NullMarked;
