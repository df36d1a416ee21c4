package dev.graft.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonMap;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.gson.JsonElement;
import com.google.gson.stream.JsonWriter;
import dev.graft.agent.report.Json;
import dev.graft.agent.report.ReportJson;
import dev.graft.agent.report.ReportPage;
import dev.graft.agent.spark.history.HistoryReader;
import dev.graft.agent.store.HistoryDirectory;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.report.QueryReport;
import dev.graft.engine.report.ReportModel;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.IOUtils;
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

  private final ReportModel model = new ReportModel();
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
      read(draft);
      Files.write(page, ReportPage.of(model, directory).getBytes(UTF_8));
      if (output.isJson()) {
        PrintWriter out = spec.commandLine().getOut();
        try (Reader json = Files.newBufferedReader(draft)) {
          IOUtils.copyLarge(json, out);
        }
        out.println();
      } else {
        String count = Integer.toString(model.totals.queryCount);
        output.print("report", singletonMap("page", page), singletonMap("count", count));
      }
      return 0;
    } finally {
      Files.delete(draft);
    }
  }

  private void read(Path draft) throws IOException {
    long now = System.currentTimeMillis();
    try (HistoryDirectory histories = HistoryReader.open(directory, output::warn);
        JsonWriter json = Json.GSON.newJsonWriter(Files.newBufferedWriter(draft))) {
      json.beginObject().name("queries").beginArray();
      histories.forEach(
          "", stored -> add(stored.asOf(now, driver -> false), json), this::showProgress);
      json.endArray();
      if (model.queries.isEmpty()) {
        output.warn(
            "graft finds no runs in the directory. Jobs record them if they have the agent, Comet and spark.graft.history.dir");
      }
      for (Map.Entry<String, JsonElement> field : output.toJson(new ReportJson(model)).entrySet()) {
        Json.GSON.toJson(field.getValue(), json.name(field.getKey()));
      }
      json.endObject();
    }
  }

  private void add(QueryHistory history, JsonWriter json) {
    // All of its runs may be trials that never began.
    if (!history.runs().isEmpty()) {
      QueryReport query = new QueryReport(history);
      model.add(query);
      if (output.isJson()) {
        Json.GSON.toJson(ReportJson.of(query), json);
      }
    }
  }

  private void showProgress(double share) {
    if (System.nanoTime() - lastProgress > SECONDS.toNanos(PROGRESS_SECONDS)) {
      lastProgress = System.nanoTime();
      spec.commandLine()
          .getErr()
          .printf(
              Locale.ROOT,
              "graft has read %.0f%% of the directory, with %,d queries%n",
              100 * share,
              model.totals.queryCount)
          .flush();
    }
  }
}
