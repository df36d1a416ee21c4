/** What a query's earlier runs say about the candidate that should run it next. */
@NullMarked
package dev.graft.engine.history;

import org.jspecify.annotations.NullMarked;
