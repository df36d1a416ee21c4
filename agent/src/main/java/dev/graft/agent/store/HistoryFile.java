package dev.graft.agent.store;

import dev.graft.engine.history.QueryHistory;

/** What one file holds. */
final class HistoryFile {
  final QueryHistory history;

  /** It is false for the file of an older or a later release, whose drivers may still need it. */
  final boolean isReplaceable;

  HistoryFile(QueryHistory history, boolean isReplaceable) {
    this.history = history;
    this.isReplaceable = isReplaceable;
  }
}
