/** What a query's earlier runs say about the way to run it next. */
@NullMarked
package dev.graft.engine.history;

import org.jspecify.annotations.NullMarked;
