package dev.graft.agent.cli;

import static java.util.stream.Collectors.toMap;

import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.QuerySavings;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The report. It has no script, and its policy lets a browser fetch nothing. */
public final class ReportPage {
  /** A browser is slow with more charts than this. */
  private static final int MAX_QUERIES = 1000;

  private static final String HEAD =
      "<!doctype html><html lang='en'><meta charset='utf-8'><title>Graft report</title>"
          + "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">"
          + "<style>"
          + "body{font:14px/1.45 system-ui,sans-serif;color:#1c2128;max-width:1180px;margin:2em auto;padding:0 1em}"
          + "dl{display:flex;flex-wrap:wrap;gap:1em}dl div{flex:1;min-width:12em;padding:.8em 1em;background:#f4f6f8}"
          + "dd{margin:0;font-size:26px}dd+dd,small{font-size:12px;color:#57606a}"
          + "table{border-collapse:collapse;width:100%%}th{text-align:left}"
          + "td,th{padding:.6em;border-bottom:1px solid #d8dee4;vertical-align:top}"
          + "td:first-child{overflow-wrap:anywhere;width:28%%}td:nth-child(3){white-space:nowrap}"
          + ".comet{color:#1f6fb2}.spark{color:#c25500}.other{color:#1a7f37}.axis{color:#d8dee4}"
          + "circle,path{fill:currentColor;stroke:currentColor;stroke-width:1.5}.trial,path{fill:none}"
          + "text{font-size:11px;fill:#57606a;text-anchor:end}"
          + "</style><h1>Graft report</h1>";

  private final List<QuerySavings> queries;
  private final Html page = new Html().add(HEAD);

  private ReportPage(List<QuerySavings> queries) {
    this.queries = queries;
  }

  public static String of(List<QuerySavings> queries) {
    ReportPage report = new ReportPage(queries);
    report.addTotals();
    report.addQueries();
    return report.page.toString();
  }

  private void addTotals() {
    page.add(
        "<p>Queries: %,d. Runs kept: %,d, which took %s. A run's time is that of its tasks, plus the driver's own. Savings are against stock Comet.</p><dl>",
        queries.size(),
        queries.stream().mapToLong(query -> query.history().runs().size()).sum(),
        total(QuerySavings::millis));
    addTotal(
        "Saved, measured", QuerySavings::savedMillis, "Against each query's own runs on Comet");
    addTotal(
        "Saved, estimated",
        QuerySavings::estimatedSavedMillis,
        "Where a query has never run on Comet");
    addTotal(
        "Spent exploring",
        QuerySavings::exploringMillis,
        "Beyond the time of usual runs: " + total(QuerySavings::exploringExtraMillis));
    if (queries.stream().anyMatch(QuerySavings::wasObserved)) {
      addTotal(
          "Would save, estimated",
          QuerySavings::wouldSaveMillis,
          "Observed queries that would go to Spark: "
              + queries.stream().filter(QuerySavings::wouldChange).count());
    }
    page.add("</dl>");
  }

  private void addTotal(String name, ToDoubleFunction<QuerySavings> millis, String note) {
    page.add("<div><dt>%s</dt><dd>%s</dd><dd>%s</dd></div>", name, total(millis), note);
  }

  private void addQueries() {
    page.add(
        "<p>Runs, oldest first: <b class='comet'>Comet</b>, <b class='spark'>Spark</b>, <b class='other'>Comet with other settings</b>. A ring is a trial, and a cross did not finish.</p>"
            + "<table><tr><th>Query<th>DecisionSummary<th>Time<th>Runs");
    Map<QuerySavings, Double> effects =
        queries.stream().collect(toMap(query -> query, ReportPage::effect));
    queries.stream()
        .sorted(
            Comparator.<QuerySavings>comparingDouble(query -> effects.getOrDefault(query, 0.0))
                .thenComparingDouble(QuerySavings::millis)
                .reversed())
        .limit(MAX_QUERIES)
        .forEach(this::addQuery);
    page.add("</table>");
    if (queries.size() > MAX_QUERIES) {
      page.add(
          "<p>These are the %,d queries with the most at stake. The report's --json has all.</p>",
          MAX_QUERIES);
    }
  }

  private void addQuery(QuerySavings query) {
    QueryHistory history = query.history();
    page.add(
        "<tr><td><b>%s</b><br>%s<br><small>%s</small>",
        history.job(), String.join(", ", history.tables()), history.query());
    page.add("<td><b class='%s'>%s</b>", RunChart.colour(query.choice()), query.choice());
    if (query.wouldChange()) {
      page.add("&rarr; would choose <b class='spark'>spark</b> <i>(estimate)</i>");
    }
    page.add("<br>%s<td>Total %s", query.reason(), Html.time(query.millis()));
    addAmount("<br>Saved %s", query.savedMillis());
    addAmount("<br>Saved %s <i>(estimate)</i>", query.estimatedSavedMillis());
    addAmount("<br>Would save %s <i>(estimate)</i>", query.wouldSaveMillis());
    addAmount("<br>Exploring %s", query.exploringMillis());
    page.add("<td>%s", RunChart.draw(history.runs()));
  }

  private void addAmount(String template, double millis) {
    if (millis != 0) {
      page.add(template, Html.time(millis));
    }
  }

  private String total(ToDoubleFunction<QuerySavings> millis) {
    return Html.time(queries.stream().mapToDouble(millis).sum());
  }

  private static double effect(QuerySavings query) {
    return Math.abs(query.savedMillis())
        + Math.abs(query.estimatedSavedMillis())
        + Math.abs(query.wouldSaveMillis());
  }
}
