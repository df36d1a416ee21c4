package dev.graft.agent.cli;

import static java.util.Collections.singletonList;

import com.google.gson.JsonObject;
import dev.graft.agent.store.HistoryEditor;
import dev.graft.engine.history.QueryHistory;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "unpin", description = "Lets Graft choose for a pinned query again.")
final class UnpinCommand extends QueryCommand {
  @Override
  List<String> change(QueryHistory query, HistoryEditor editor, JsonObject result)
      throws IOException {
    editor.unpin(query.query());
    result.addProperty("removedPin", query.pin().orElse(null));
    return singletonList(
        query
            .pin()
            .map(pin -> "Removed the pin of " + describe(query) + " to " + pin + ".")
            .orElse(describe(query) + " was not pinned."));
  }
}
