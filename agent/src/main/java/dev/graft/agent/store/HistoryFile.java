package dev.graft.agent.store;

import dev.graft.engine.history.QueryHistory;

/** What one file holds. */
final class HistoryFile {
  final int format;
  final QueryHistory history;

  HistoryFile(int format, QueryHistory history) {
    this.format = format;
    this.history = history;
  }
}
