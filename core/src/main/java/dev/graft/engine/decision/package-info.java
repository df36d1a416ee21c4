/** Maps a query's facts and evidence to a decision. Nothing here logs, records or applies. */
@NullMarked
package dev.graft.engine.decision;

import org.jspecify.annotations.NullMarked;
