/** What the API needs of the agent. It is not public API, and may change in any release. */
@NullMarked
package dev.graft.api.internal;

import org.jspecify.annotations.NullMarked;
