package dev.graft.agent.report;

import static java.util.Collections.singletonMap;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonObject;
import dev.graft.engine.history.QueryDetails;
import dev.graft.engine.report.QueryGroup;
import dev.graft.engine.report.QueryReport;
import dev.graft.engine.report.ReportModel;
import java.util.List;
import java.util.Optional;

/** The fields of the report's JSON that follow its queries. docs/command-line.md defines them. */
public final class ReportJson {
  final ReportModel.Totals totals;
  final List<JsonObject> advice;
  final List<JsonObject> fallbacks;
  final Optional<String> gaps;

  public ReportJson(ReportModel model) {
    totals = model.totals;
    advice =
        model.advice().stream()
            .map(group -> of(group.subject, "gainMillis", group))
            .collect(toList());
    fallbacks =
        model.fallbacks().stream()
            .map(group -> of(singletonMap("reason", group.subject), "millis", group))
            .collect(toList());
    gaps = model.gaps();
  }

  /** One of the queries. */
  public static JsonObject of(QueryReport query) {
    Optional<Details> details = query.history.details().map(Details::new);
    return details.isPresent() ? Json.of(query, details.get()) : Json.of(query);
  }

  private static JsonObject of(Object subject, String time, QueryGroup<?> group) {
    return Json.of(
        subject,
        singletonMap(time, group.millis),
        singletonMap("queryCount", group.queryCount),
        singletonMap("queries", group.fingerprints()));
  }

  static final class Details {
    final String name;
    final String description;
    final String callSite;
    final String action;
    final String writes;
    final String applicationId;
    final long executionId;
    final List<String> rowFingerprints;

    Details(QueryDetails details) {
      name = details.name();
      description = details.description();
      callSite = details.callSite();
      action = details.action();
      writes = details.writes();
      applicationId = details.application();
      executionId = details.executionId();
      rowFingerprints = details.rowFingerprints();
    }
  }
}
