package dev.graft.agent.store;

import dev.graft.engine.history.QueryHistory;

/** What one file holds. */
final class HistoryFile {
  final QueryHistory history;

  /** It is false for the file of a later release, which holds what this one would lose. */
  final boolean isReplaceable;

  HistoryFile(QueryHistory history, boolean isReplaceable) {
    this.history = history;
    this.isReplaceable = isReplaceable;
  }
}
