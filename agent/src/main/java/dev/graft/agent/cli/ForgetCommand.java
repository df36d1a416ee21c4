package dev.graft.agent.cli;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.graft.agent.store.HistoryEditor;
import dev.graft.engine.history.QueryHistory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "forget",
    description = "Removes one query's runs, sizes, exclusions, verdicts and pin.")
final class ForgetCommand extends QueryCommand {
  @Override
  boolean isForOneSize() {
    return true;
  }

  @Override
  List<String> change(QueryHistory query, HistoryEditor editor, JsonObject result)
      throws IOException {
    List<String> files = editor.forget(query);
    editor.unpin(query.query());
    result.addProperty("removedRuns", query.runs().size());
    result.addProperty("removedVerifications", query.verifications().size());
    result.addProperty("removedPin", query.pin().orElse(null));
    result.add("removedFiles", CommandOutput.array(files, JsonPrimitive::new));
    List<String> lines = new ArrayList<>();
    lines.add(
        "Forgot "
            + describe(query)
            + ". Runs: "
            + query.runs().size()
            + ", verifications: "
            + query.verifications().size()
            + ", pin: "
            + query.pin().orElse("none")
            + ".");
    files.forEach(file -> lines.add("Deleted " + file));
    return lines;
  }
}
