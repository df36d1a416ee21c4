package dev.graft.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.graft.engine.report.Advice;
import dev.graft.engine.report.Problem;
import dev.graft.engine.report.QueryGroup;
import dev.graft.engine.report.QueryReport;
import dev.graft.engine.report.ReportSummary;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The report: a summary first, and then each query. It has no script, and its policy lets a browser
 * fetch nothing.
 */
public final class ReportPage {
  private static final int MAX_PROBLEMS = 50;
  private static final int MAX_REASONS = 15;
  private static final int MAX_NAMED_QUERIES = 5;

  private final ReportSummary summary;
  private final List<QueryReport> queries;
  private final Html page = new Html();

  private ReportPage(ReportSummary summary) {
    this.summary = summary;
    this.queries = summary.queries();
  }

  /** Takes the history directory, for the commands that it shows. */
  public static String of(ReportSummary summary, String directory) throws IOException {
    ReportPage report = new ReportPage(summary);
    report.addHead();
    report.addFigures();
    report.addAdvice();
    report.addProblems();
    report.addFallbacks();
    report.page.add("<h2>Net gain against stock Comet</h2>%s", QuerySection.net(summary.net()));
    report.addQueries(directory);
    return report.page.toString();
  }

  private void addHead() throws IOException {
    page.add(
        "<!doctype html><html lang='en'><meta charset='utf-8'><title>Graft report</title>"
            + "<meta name='viewport' content='width=device-width, initial-scale=1'>"
            + "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\"><style>");
    try (BufferedReader style =
        new BufferedReader(
            new InputStreamReader(
                requireNonNull(ReportPage.class.getResourceAsStream("report.css")), UTF_8))) {
      style.lines().forEach(line -> page.add("%s", line));
    }
    page.add("</style><h1>Graft report</h1>");
  }

  private void addFigures() {
    page.add(
        "<div class='figures'><div>Queries<b>%,d</b><small>%,d runs, %s</small></div>",
        summary.count(), summary.runs(), Html.time(summary.total(ReportSummary.Total.MILLIS)));
    page.add(
        "<div>Went wrong<b class='%s'>%,d</b><small>of those queries</small></div>",
        summary.goneWrong() > 0 ? "wrong" : "", summary.goneWrong());
    page.add(
        "<div>Net gain<b>%s</b><small>&plusmn; %s</small></div></div>",
        Html.time(summary.net().millis()), Html.time(summary.net().uncertaintyMillis()));
    page.add(
        "<p><small>A run's time is that of its tasks, plus the driver's own. All figures cover the runs that the history keeps.</small>");
    summary.gaps().ifPresent(gaps -> page.add("<p>%s.", gaps));
  }

  private void addAdvice() {
    page.add(
        summary.advice().isEmpty()
            ? "<h2>What to do next</h2><p>No change of settings is expected to gain anything.<ol>"
            : "<h2>What to do next</h2><ol>");
    for (QueryGroup<Advice> group : summary.advice()) {
      page.add(
          "<li><b>%s.</b> %s<pre>%s</pre><small>%s</small>",
          group.subject.title(),
          gainOf(group),
          String.join("\n", group.subject.lines()),
          membersOf(group));
    }
    page.add("</ol>");
  }

  private static String gainOf(QueryGroup<Advice> group) {
    switch (group.subject.gain()) {
      case RIGHT_ANSWER:
        return "The difference is measured.";
      case RESCUE:
        return "Failed runs lost " + Html.time(group.millis()) + " (measured).";
      case TIME:
        return "It would have saved " + Html.time(group.millis()) + " (estimated).";
      case CHECKED_ANSWER:
        return "It saves no time. The answers of these queries have not been checked.";
    }
    throw new AssertionError(group.subject.gain());
  }

  private void addProblems() {
    List<Map.Entry<Problem, QueryReport>> problems =
        queries.stream()
            .flatMap(
                query ->
                    query.problems.stream()
                        .<Map.Entry<Problem, QueryReport>>map(
                            problem -> new SimpleImmutableEntry<>(problem, query)))
            .sorted(
                Map.Entry.comparingByKey(
                    comparing(Problem::kind).thenComparingDouble(problem -> -problem.lostMillis())))
            .collect(toList());
    page.add(
        problems.isEmpty()
            ? "<h2>What went wrong</h2><p>Nothing.<ul>"
            : "<h2>What went wrong</h2><ul>");
    problems.stream()
        .limit(MAX_PROBLEMS)
        .forEach(
            each ->
                page.add(
                    "<li><b>%s</b> <small>%s</small><br>%s",
                    each.getValue().label(),
                    each.getValue().history.query(),
                    QuerySection.problem(each.getKey())));
    page.add(
        problems.size() > MAX_PROBLEMS
            ? "</ul><p>The others are listed with their queries."
            : "</ul>");
  }

  private void addFallbacks() {
    if (!summary.fallbacks().isEmpty()) {
      page.add("<h2>What stays on Spark, and why</h2><ol>");
      summary.fallbacks().stream()
          .limit(MAX_REASONS)
          .forEach(
              group ->
                  page.add(
                      "<li><b>%s</b> (estimated): %s<br><small>%s</small>",
                      Html.time(group.millis()), group.subject, membersOf(group)));
      page.add("</ol>");
    }
  }

  private void addQueries(String directory) {
    page.add("<h2>Queries</h2>");
    if (queries.size() < summary.count()) {
      page.add("<p>These are the first %,d. The report's --json has all.", queries.size());
    }
    queries.forEach(query -> page.add("%s", QuerySection.of(query, directory)));
  }

  private static String membersOf(QueryGroup<?> group) {
    String named =
        group.members().stream()
            .limit(MAX_NAMED_QUERIES)
            .map(member -> member.label + " (" + member.fingerprint + ")")
            .collect(joining(", ", "For ", ""));
    return named
        + (group.count() > MAX_NAMED_QUERIES
            ? String.format(Locale.ROOT, " and %,d more", group.count() - MAX_NAMED_QUERIES)
            : "");
  }
}
