package dev.graft.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.stream.JsonWriter;
import dev.graft.agent.spark.history.HistoryReader;
import dev.graft.agent.store.HistoryDirectory;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.report.QueryReport;
import dev.graft.engine.report.ReportSummary;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "report",
    description = {
      "Turns a history directory into one page of HTML.",
      "It needs Spark for Hadoop's file systems, and starts no job."
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class ReportCommand implements Callable<Integer> {
  private static final int PROGRESS_SECONDS = 5;

  private long lastProgress = System.nanoTime();

  @Spec private CommandSpec spec;
  @Mixin private CommandOutput output;

  @Parameters(paramLabel = "DIRECTORY", description = "The value of spark.graft.history.dir.")
  private String directory;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      defaultValue = "graft-report.html",
      description = "The local file to write. Default: graft-report.html.")
  private Path page;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Main.requireWritable(page, spec);
    if (!SparkSubmitLauncher.hasSpark()) {
      return SparkSubmitLauncher.runLocally(spec);
    }
    // Rows wait in a file, so that neither the heap nor a log line comes between them.
    Path draft = Files.createTempFile("graft-report", ".json");
    try {
      ReportSummary summary = read(draft);
      Files.write(page, ReportPage.of(summary, directory).getBytes(UTF_8));
      if (output.isJson()) {
        print(draft);
      } else {
        output.print(
            new JsonObject(),
            out -> out.println("Wrote " + page + ". Queries: " + summary.count()));
      }
      return 0;
    } finally {
      Files.delete(draft);
    }
  }

  private ReportSummary read(Path json) throws IOException {
    ReportSummary summary = new ReportSummary();
    long now = System.currentTimeMillis();
    try (HistoryDirectory histories = HistoryReader.open(directory, output::warn);
        JsonWriter rows = CommandOutput.GSON.newJsonWriter(Files.newBufferedWriter(json))) {
      rows.beginObject().name("queries").beginArray();
      histories.forEach(
          "",
          stored -> {
            QueryHistory history = stored.asOf(now, driver -> false);
            // All of its runs may be trials that never began.
            if (!history.runs().isEmpty()) {
              QueryReport query = new QueryReport(history);
              summary.add(query);
              if (output.isJson()) {
                CommandOutput.GSON.toJson(ReportJson.of(query), rows);
              }
            }
          },
          share -> showProgress(share, summary));
      rows.endArray();
      if (summary.count() == 0) {
        output.warn(
            "graft finds no runs in the directory. Jobs record them if they have the agent, Comet and spark.graft.history.dir");
      }
      for (Map.Entry<String, JsonElement> field :
          output.completed(ReportJson.of(summary)).entrySet()) {
        CommandOutput.GSON.toJson(field.getValue(), rows.name(field.getKey()));
      }
      rows.endObject();
    }
    return summary;
  }

  private void print(Path json) throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    try (Stream<String> lines = Files.lines(json)) {
      lines.forEach(line -> out.append(line).append('\n'));
    }
    out.flush();
  }

  private void showProgress(double share, ReportSummary summary) {
    if (System.nanoTime() - lastProgress > SECONDS.toNanos(PROGRESS_SECONDS)) {
      lastProgress = System.nanoTime();
      spec.commandLine()
          .getErr()
          .printf(
              Locale.ROOT,
              "graft has read %.0f%% of the directory, with %,d queries%n",
              100 * share,
              summary.count())
          .flush();
    }
  }
}
