package dev.graft.agent.cli;

import com.google.gson.JsonObject;
import dev.graft.agent.spark.history.HistoryReader;
import dev.graft.agent.store.HistoryDirectory;
import dev.graft.agent.store.HistoryEditor;
import dev.graft.agent.support.Exceptions;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.report.QueryReport;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command that changes what a history directory holds for one query. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
abstract class QueryCommand implements Callable<Integer> {
  private static final Pattern FINGERPRINT_PREFIX =
      Pattern.compile("[0-9a-f]{1,16}|[0-9a-f]{16}-\\d{0,2}");

  /** A shorter one could also be a name, such as "feed". */
  private static final int SURE_PREFIX_LENGTH = 8;

  private static final int MAX_NAMED = 10;

  @Spec private CommandSpec spec;
  @Mixin private CommandOutput output;

  @Parameters(
      index = "0",
      paramLabel = "DIRECTORY",
      description = "The value of spark.graft.history.dir.")
  private String directory;

  @Parameters(
      index = "1",
      paramLabel = "QUERY",
      description = "A fingerprint, the start of one, or the query's name or description.")
  private String wanted;

  /** Returns what it has done, in sentences, and puts the same into the JSON. */
  abstract List<String> change(QueryHistory query, HistoryEditor editor, JsonObject result)
      throws IOException;

  /** Whether it tells the histories of one query at several sizes apart. */
  boolean isForOneSize() {
    return false;
  }

  @Override
  public final Integer call() throws IOException, InterruptedException {
    if (!SparkSubmitLauncher.hasSpark()) {
      return SparkSubmitLauncher.runLocally(spec);
    }
    try (HistoryDirectory histories = HistoryReader.open(directory, output::warn)) {
      QueryHistory query = only(find(histories));
      JsonObject result = new JsonObject();
      result.addProperty("fingerprint", query.query().toString());
      List<String> lines = change(query, histories.editor(), result);
      output.print(result, out -> lines.forEach(out::println));
    }
    return 0;
  }

  static String describe(QueryHistory query) {
    return query.runs().isEmpty()
        ? query.query().shapeText()
        : query.query() + " (" + Exceptions.firstLine(new QueryReport(query).label()) + ")";
  }

  private Collection<QueryHistory> find(HistoryDirectory histories) throws IOException {
    Map<String, QueryHistory> found = new TreeMap<>();
    Consumer<QueryHistory> add =
        history -> {
          if (found.size() <= MAX_NAMED) {
            found.put(
                isForOneSize() ? history.query().toString() : history.query().shapeText(), history);
          }
        };
    boolean isPrefix = FINGERPRINT_PREFIX.matcher(wanted).matches();
    String shape = wanted.split("-", 2)[0];
    if (isPrefix) {
      histories.forEach(
          shape,
          history -> Optional.of(history).filter(this::hasWantedSize).ifPresent(add),
          share -> {});
      histories.editor().pinned(shape).stream()
          .filter(
              pinned ->
                  found.values().stream()
                      .noneMatch(
                          other -> other.query().shapeText().equals(pinned.query().shapeText())))
          .forEach(add);
    }
    if (found.isEmpty() || wanted.length() < SURE_PREFIX_LENGTH) {
      histories.forEach(
          "",
          history ->
              Optional.of(history)
                  .filter(
                      any ->
                          isNamed(history)
                              || (isPrefix
                                  && shape.length() >= SURE_PREFIX_LENGTH
                                  && writesRowsOf(history, shape)))
                  .ifPresent(add),
          share -> {});
    }
    return found.values();
  }

  private boolean hasWantedSize(QueryHistory history) {
    return !isForOneSize()
        || !QueryFingerprint.parse(wanted).isPresent()
        || history.query().toString().equals(wanted);
  }

  private boolean isNamed(QueryHistory history) {
    return history.job().equals(wanted)
        || history
            .details()
            .filter(
                details ->
                    !wanted.isEmpty()
                        && (details.name().equals(wanted) || details.writes().equals(wanted)))
            .isPresent();
  }

  private static boolean writesRowsOf(QueryHistory history, String shape) {
    return history
        .details()
        .filter(
            details -> details.rowFingerprints().stream().anyMatch(each -> each.startsWith(shape)))
        .isPresent();
  }

  private QueryHistory only(Collection<QueryHistory> found) throws IOException {
    if (found.isEmpty()) {
      throw new IOException("no query has the fingerprint or name " + wanted);
    }
    if (found.size() > 1) {
      found.stream()
          .limit(MAX_NAMED)
          .forEach(each -> spec.commandLine().getErr().println("  " + describe(each)));
      throw new IOException(
          wanted + " is ambiguous, so nothing has changed. Give one of the fingerprints above");
    }
    return found.iterator().next();
  }
}
