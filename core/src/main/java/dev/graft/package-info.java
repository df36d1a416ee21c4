/** The list of every setting, across both features. */
@NullMarked
package dev.graft;

import org.jspecify.annotations.NullMarked;
