package dev.graft.agent.cli;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.graft.gluten.Correction;
import dev.graft.gluten.DeliveredSetting;
import dev.graft.gluten.KeyReport;
import dev.graft.gluten.NativeConfPreview;
import java.io.PrintWriter;

/** The result of the gluten command for one key. */
final class NativeKeyReport {
  private final NativeConfPreview preview;
  private final KeyReport report;

  NativeKeyReport(NativeConfPreview preview, KeyReport report) {
    this.preview = preview;
    this.report = report;
  }

  void print(PrintWriter out) {
    out.printf("%s%n%n", NativeConfReport.heading(preview));
    out.printf("%s: %s%n", report.key(), report.reason());
    for (DeliveredSetting each : report.deliveries()) {
      out.printf(
          "  %s: %s = %s%n      %s%n",
          each.channel(), each.key(), each.value(), NativeConfReport.origin(each));
    }
    report
        .absences()
        .forEach((channel, why) -> out.printf("  %s: not delivered%n      %s%n", channel, why));

    if (!report.corrections().isEmpty()) {
      out.printf("%nCorrections that are off would change:%n");
    }
    report.changes().forEach(change -> out.println("  " + NativeConfReport.line(change)));
    for (Correction correction : report.corrections()) {
      if (report.changes().stream().noneMatch(change -> change.correction() == correction)) {
        out.println("  " + correction + ": it covers this key, but changes no value in this conf");
      }
    }
    report
        .declaration()
        .ifPresent(line -> out.printf("%nThis declaration would deliver it:%n  %s%n", line));
  }

  JsonObject json() {
    JsonObject json = NativeConfReport.json(preview);
    NativeConfReport.json(report).asMap().forEach(json::add);
    json.addProperty("set", report.isSet());
    json.add("delivered", CommandOutput.array(report.deliveries(), NativeConfReport::json));
    JsonObject absent = new JsonObject();
    report.absences().forEach((channel, why) -> absent.addProperty(channel.toString(), why));
    json.add("absent", absent);
    json.add(
        "coveredBy",
        CommandOutput.array(report.corrections(), each -> new JsonPrimitive(each.toString())));
    json.add("corrections", CommandOutput.array(report.changes(), NativeConfReport::json));
    json.addProperty("declaration", report.declaration().orElse(null));
    return json;
  }
}
