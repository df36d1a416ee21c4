/** Files of measured prices: those in the jar, and the one that a user names. */
@NullMarked
package dev.graft.profile;

import org.jspecify.annotations.NullMarked;
