package dev.graft.agent.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.graft.gluten.CorrectionEffect;
import dev.graft.gluten.DeliveredSetting;
import dev.graft.gluten.NativeConfPreview;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;

/** The result of the gluten command. */
final class NativeConfReport {
  private final String version;
  private final String mode;
  private final List<DeliveredSetting> arrivals;
  private final List<String> neverArriving;
  private final List<CorrectionEffect> changes;

  NativeConfReport(NativeConfPreview preview) {
    version = preview.version();
    mode = preview.mode();
    arrivals = preview.arrivals();
    neverArriving = preview.neverArriving();
    changes = preview.changes();
  }

  void print(PrintWriter out) {
    out.printf("gluten version=%s mode=%s%n%nDelivered:%n", version, mode);
    arrivals.stream()
        .collect(
            groupingBy(
                each -> each.key() + " = " + each.value(),
                LinkedHashMap::new,
                groupingBy(
                    NativeConfReport::origin,
                    LinkedHashMap::new,
                    mapping(each -> each.channel().toString(), joining(", ")))))
        .forEach(
            (setting, origins) -> {
              out.println("  " + setting);
              origins.forEach(
                  (origin, channels) -> out.println("      " + channels + ": " + origin));
            });

    out.printf("%nSet, but will never arrive (Gluten's JVM side may still read them):%n");
    neverArriving.forEach(key -> out.println("  " + key));
    out.print(neverArriving.isEmpty() ? String.format("  none%n") : "");

    out.printf("%nCorrections that are off would change:%n");
    changes.forEach(
        change ->
            out.printf(
                "  %s: %s on %s, from %s to %s%n",
                change.correction(),
                change.key(),
                change.channel(),
                change.before().orElse("(not delivered)"),
                change.after().orElse("(not delivered)")));
    out.print(changes.isEmpty() ? String.format("  nothing%n") : "");
  }

  private static String origin(DeliveredSetting arrival) {
    return arrival
        .declaration()
        .map(line -> line + " (" + arrival.source() + ")")
        .orElse(arrival.source());
  }

  JsonObject json() {
    JsonObject json = new JsonObject();
    json.addProperty("version", version);
    json.addProperty("mode", mode);
    json.add("delivered", CommandOutput.array(arrivals, NativeConfReport::json));
    json.add("neverArriving", CommandOutput.array(neverArriving, JsonPrimitive::new));
    json.add("corrections", CommandOutput.array(changes, NativeConfReport::json));
    return json;
  }

  private static JsonObject json(DeliveredSetting arrival) {
    JsonObject json = new JsonObject();
    json.addProperty("key", arrival.key());
    json.addProperty("channel", arrival.channel().toString());
    json.addProperty("value", arrival.value());
    json.addProperty("declaration", arrival.declaration().orElse(null));
    json.addProperty("source", arrival.source());
    return json;
  }

  private static JsonObject json(CorrectionEffect change) {
    JsonObject json = new JsonObject();
    json.addProperty("correction", change.correction().toString());
    json.addProperty("key", change.key());
    json.addProperty("channel", change.channel().toString());
    json.addProperty("before", change.before().orElse(null));
    json.addProperty("after", change.after().orElse(null));
    return json;
  }
}
