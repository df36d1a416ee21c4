/** Graft's public API. Every other package may change in any release. */
@NullMarked
package dev.graft.api;

import org.jspecify.annotations.NullMarked;
