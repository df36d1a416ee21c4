package dev.graft.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.graft.agent.spark.history.HistoryReader;
import dev.graft.engine.history.QuerySavings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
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
    List<QuerySavings> queries =
        HistoryReader.read(directory, output::warn).stream()
            .sorted(comparing(history -> history.query().toString()))
            .map(
                history ->
                    new QuerySavings(history.asOf(System.currentTimeMillis(), driver -> false)))
            .collect(toList());
    if (queries.isEmpty()) {
      output.warn(
          "graft finds no runs in the directory. Jobs record them if they have the agent, Comet and spark.graft.history.dir");
    }
    Files.write(page, ReportPage.of(queries).getBytes(UTF_8));

    JsonObject result = new JsonObject();
    result.add("queries", CommandOutput.array(queries, ReportCommand::json));
    output.print(result, out -> out.println("Wrote " + page + ". Queries: " + queries.size()));
    return 0;
  }

  private static JsonObject json(QuerySavings query) {
    JsonObject json = new JsonObject();
    json.addProperty("fingerprint", query.history().query().toString());
    json.addProperty("job", query.history().job());
    json.add("tables", CommandOutput.array(query.history().tables(), JsonPrimitive::new));
    json.addProperty("choice", query.choice());
    json.addProperty("reason", query.reason());
    json.addProperty("wouldChange", query.wouldChange());
    json.addProperty("runs", query.history().runs().size());
    json.addProperty("millis", Math.round(query.millis()));
    json.addProperty("savedMillis", Math.round(query.savedMillis()));
    json.addProperty("estimatedSavedMillis", Math.round(query.estimatedSavedMillis()));
    json.addProperty("wouldSaveMillis", Math.round(query.wouldSaveMillis()));
    json.addProperty("exploringMillis", Math.round(query.exploringMillis()));
    json.addProperty("exploringExtraMillis", Math.round(query.exploringExtraMillis()));
    return json;
  }
}
