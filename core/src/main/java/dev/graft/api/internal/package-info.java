/** What the API shares with the rest of Graft. It is not public, and may change in any release. */
@NullMarked
package dev.graft.api.internal;

import org.jspecify.annotations.NullMarked;
