package dev.graft.agent.cli;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command's result and warnings, for a person or for a script. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class CommandOutput {
  private static final int FORMAT = 1;
  private static final int MAX_WARNINGS = 1000;

  static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().serializeNulls().disableHtmlEscaping().create();

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  private final Set<String> warnings = new LinkedHashSet<>();

  static <T> JsonArray array(Collection<T> items, Function<T, JsonElement> element) {
    JsonArray array = new JsonArray();
    items.forEach(item -> array.add(element.apply(item)));
    return array;
  }

  void warn(String warning) {
    warnings.add(
        warnings.size() < MAX_WARNINGS
            ? warning
            : "graft leaves out the warnings after the first " + MAX_WARNINGS);
  }

  boolean isJson() {
    return json;
  }

  /** Adds the fields that every command's JSON has. */
  JsonObject completed(JsonObject result) {
    result.add("warnings", array(warnings, JsonPrimitive::new));
    result.addProperty("format", FORMAT);
    return result;
  }

  boolean hasWarned() {
    return !warnings.isEmpty();
  }

  void print(JsonObject result, Consumer<PrintWriter> text) {
    PrintWriter out = command.commandLine().getOut();
    if (json) {
      out.println(GSON.toJson(completed(result)));
    } else {
      text.accept(out);
      out.flush();
      warnings.forEach(command.commandLine().getErr()::println);
    }
  }
}
