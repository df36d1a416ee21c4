package dev.graft.agent.cli;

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
    warnings.add(warning);
  }

  boolean hasWarned() {
    return !warnings.isEmpty();
  }

  void print(JsonObject result, Consumer<PrintWriter> text) {
    PrintWriter out = command.commandLine().getOut();
    if (json) {
      result.add("warnings", array(warnings, JsonPrimitive::new));
      result.addProperty("format", FORMAT);
      out.println(
          new GsonBuilder()
              .setPrettyPrinting()
              .serializeNulls()
              .disableHtmlEscaping()
              .create()
              .toJson(result));
    } else {
      text.accept(out);
      out.flush();
      warnings.forEach(command.commandLine().getErr()::println);
    }
  }
}
