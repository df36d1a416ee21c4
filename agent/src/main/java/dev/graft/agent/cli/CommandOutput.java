package dev.graft.agent.cli;

import com.google.gson.JsonObject;
import dev.graft.agent.report.Json;
import dev.graft.agent.report.Templates;
import java.util.LinkedHashSet;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command's result and warnings, for a person or for a script. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class CommandOutput {
  private static final int MAX_WARNINGS = 1000;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  private final Common common = new Common();

  void warn(String warning) {
    common.warnings.add(
        common.warnings.size() < MAX_WARNINGS
            ? warning
            : "graft leaves out the warnings after the first " + MAX_WARNINGS);
  }

  boolean hasWarned() {
    return !common.warnings.isEmpty();
  }

  boolean isJson() {
    return json;
  }

  JsonObject toJson(Object... parts) {
    return Json.of(Json.of(parts), common);
  }

  /** The parts' fields fill the template, or else, if they are not transient, the JSON. */
  void print(String template, Object... parts) {
    if (json) {
      command.commandLine().getOut().println(Json.GSON.toJson(toJson(parts)));
    } else {
      command.commandLine().getOut().append(Templates.render(template + ".txt", parts)).flush();
      common.warnings.forEach(command.commandLine().getErr()::println);
    }
  }

  /** The fields that every command's JSON has. */
  static final class Common {
    final Set<String> warnings = new LinkedHashSet<>();
    final int format = 2;
  }
}
