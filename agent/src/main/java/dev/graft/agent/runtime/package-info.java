/** The one object that builds and owns the state of both features. */
@NullMarked
package dev.graft.agent.runtime;

import org.jspecify.annotations.NullMarked;
