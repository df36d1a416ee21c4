package dev.graft.agent.cli;

import dev.graft.agent.store.HistoryEditor;
import dev.graft.engine.history.QueryHistory;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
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
  Object change(QueryHistory query, HistoryEditor editor) throws IOException {
    List<String> files = editor.forget(query);
    editor.unpin(query.query());
    return new Result(query, files);
  }

  static final class Result {
    final int removedRuns;
    final int removedVerifications;
    final Optional<String> removedPin;
    final List<String> removedFiles;

    Result(QueryHistory query, List<String> files) {
      removedRuns = query.runs().size();
      removedVerifications = query.verifications().size();
      removedPin = query.pin();
      removedFiles = files;
    }
  }
}
