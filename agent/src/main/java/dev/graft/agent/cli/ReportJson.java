package dev.graft.agent.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.graft.engine.history.QueryDetails;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Verification;
import dev.graft.engine.report.Advice;
import dev.graft.engine.report.NetGain;
import dev.graft.engine.report.Problem;
import dev.graft.engine.report.QueryGroup;
import dev.graft.engine.report.QueryReport;
import dev.graft.engine.report.ReportSummary;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The report for a script. docs/report.md defines the fields. */
final class ReportJson {
  private ReportJson() {}

  static JsonObject of(QueryReport query) {
    QueryHistory history = query.history;
    JsonObject json = new JsonObject();
    json.addProperty("fingerprint", history.query().toString());
    json.addProperty("label", query.label());
    json.addProperty("job", history.job());
    json.add("tables", texts(history.tables()));
    history.details().ifPresent(details -> addDetails(json, details));
    json.addProperty("choice", query.savings.choice());
    json.addProperty("engine", query.engine().isEmpty() ? null : query.engine());
    json.addProperty("pin", history.pin().orElse(null));
    json.addProperty("reason", query.savings.reason());
    json.addProperty("wouldChange", query.savings.wouldChange());
    json.addProperty("runs", history.runs().size());
    addTotals(json, total -> total.of(query.savings));
    json.add("net", of(query.net));
    json.add("problems", CommandOutput.array(query.problems, ReportJson::of));
    json.add("advice", CommandOutput.array(query.advice, advice -> of(advice, advice.millis())));
    json.add(
        "fallbacks",
        CommandOutput.array(query.fallbacks(), fallback -> of(fallback, query.millisOf(fallback))));
    json.add("verifications", CommandOutput.array(history.verifications(), ReportJson::of));
    return json;
  }

  static JsonObject of(ReportSummary summary) {
    JsonObject totals = new JsonObject();
    totals.addProperty("queryCount", summary.count());
    totals.addProperty("queriesGoneWrong", summary.goneWrong());
    totals.addProperty("runCount", summary.runs());
    addTotals(totals, summary::total);
    totals.add("net", of(summary.net()));
    JsonObject json = new JsonObject();
    json.add("totals", totals);
    json.add(
        "advice",
        CommandOutput.array(
            summary.advice(), group -> withQueries(of(group.subject, group.millis()), group)));
    json.add(
        "fallbacks",
        CommandOutput.array(
            summary.fallbacks(),
            group -> {
              JsonObject reason = new JsonObject();
              reason.addProperty("reason", group.subject);
              reason.addProperty("millis", Math.round(group.millis()));
              return withQueries(reason, group);
            }));
    json.addProperty("gaps", summary.gaps().orElse(null));
    return json;
  }

  private static void addDetails(JsonObject json, QueryDetails details) {
    json.addProperty("name", details.name());
    json.addProperty("description", details.description());
    json.addProperty("callSite", details.callSite());
    json.addProperty("action", details.action());
    json.addProperty("writes", details.writes());
    json.addProperty("applicationId", details.application());
    json.addProperty("executionId", details.executionId());
    json.add("rowFingerprints", texts(details.rowFingerprints()));
  }

  private static void addTotals(JsonObject json, ToDoubleFunction<ReportSummary.Total> millis) {
    for (ReportSummary.Total total : ReportSummary.Total.values()) {
      json.addProperty(total.field, Math.round(millis.applyAsDouble(total)));
    }
  }

  private static JsonObject of(NetGain net) {
    JsonObject json = new JsonObject();
    json.addProperty("millis", Math.round(net.millis()));
    json.addProperty("uncertaintyMillis", Math.round(net.uncertaintyMillis()));
    for (NetGain.Part part : NetGain.Part.values()) {
      json.addProperty(lowerCase(part) + "Millis", Math.round(net.millis(part)));
    }
    return json;
  }

  private static JsonObject of(Problem problem) {
    JsonObject json = new JsonObject();
    json.addProperty("kind", lowerCase(problem.kind()));
    json.addProperty("class", problem.type());
    json.addProperty("candidate", problem.candidate());
    json.addProperty("description", problem.description());
    json.addProperty("date", Instant.ofEpochMilli(problem.lastAt()).toString());
    json.addProperty("times", problem.times());
    json.addProperty("lostMillis", Math.round(problem.lostMillis()));
    json.addProperty("causedByGraft", problem.isCausedByGraft());
    return json;
  }

  private static JsonObject of(Advice advice, double millis) {
    JsonObject json = new JsonObject();
    json.addProperty("title", advice.title());
    json.add("lines", texts(advice.lines()));
    json.addProperty("gain", lowerCase(advice.gain()));
    json.addProperty("gainMillis", Math.round(millis));
    json.addProperty("basis", advice.isMeasured() ? "measured" : "estimated");
    return json;
  }

  private static JsonObject of(QueryDetails.Fallback fallback, double millis) {
    JsonObject json = new JsonObject();
    json.addProperty("operator", fallback.operator());
    json.addProperty("reason", fallback.reason());
    json.addProperty("millis", Math.round(millis));
    return json;
  }

  private static JsonObject of(Verification verification) {
    JsonObject json = new JsonObject();
    json.addProperty("candidate", verification.candidate());
    json.addProperty("verdict", lowerCase(verification.verdict()));
    json.addProperty("description", verification.description());
    json.addProperty("date", Instant.ofEpochMilli(verification.startedAt()).toString());
    return json;
  }

  private static JsonObject withQueries(JsonObject json, QueryGroup<?> group) {
    json.addProperty("queryCount", group.count());
    json.add(
        "queries",
        CommandOutput.array(group.members(), member -> new JsonPrimitive(member.fingerprint)));
    return json;
  }

  private static JsonArray texts(List<String> texts) {
    return CommandOutput.array(texts, JsonPrimitive::new);
  }

  private static String lowerCase(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
