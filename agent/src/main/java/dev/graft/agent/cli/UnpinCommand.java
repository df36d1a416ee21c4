package dev.graft.agent.cli;

import static java.util.Collections.singletonMap;

import dev.graft.agent.store.HistoryEditor;
import dev.graft.engine.history.QueryHistory;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "unpin", description = "Lets Graft choose for a pinned query again.")
final class UnpinCommand extends QueryCommand {
  @Override
  Object change(QueryHistory query, HistoryEditor editor) throws IOException {
    editor.unpin(query.query());
    return singletonMap("removedPin", query.pin());
  }
}
