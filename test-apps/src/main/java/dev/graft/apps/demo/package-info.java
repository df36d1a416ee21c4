/** The README's demo. */
@NullMarked
package dev.graft.apps.demo;

import org.jspecify.annotations.NullMarked;
