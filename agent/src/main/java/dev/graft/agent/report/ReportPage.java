package dev.graft.agent.report;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import dev.graft.config.Urls;
import dev.graft.engine.history.Run;
import dev.graft.engine.report.Problem;
import dev.graft.engine.report.QueryGroup;
import dev.graft.engine.report.QueryReport;
import dev.graft.engine.report.ReportModel;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What page.html needs beside the model: how much of it to show, and where the charts' dots go. */
public final class ReportPage {
  private static final int MAX_PROBLEMS = 50;
  private static final int MAX_REASONS = 15;

  /** As one word for a shell. */
  final String directory;

  final List<Section> sections;
  final boolean hasMoreQueries;
  final List<Incident> incidents = new ArrayList<>();
  final boolean hasMoreIncidents;
  final List<QueryGroup<String>> reasons;

  private ReportPage(ReportModel model, String path) {
    directory = path.matches("[\\w./:@+-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
    sections = model.queries.stream().map(Section::new).collect(toList());
    hasMoreQueries = sections.size() < model.totals.queryCount;
    for (QueryReport query : model.queries) {
      query.problems.forEach(problem -> incidents.add(new Incident(query, problem)));
    }
    incidents.sort(comparing(each -> each.problem, ReportModel.GRAVEST_FIRST));
    hasMoreIncidents = incidents.size() > MAX_PROBLEMS;
    incidents.subList(Math.min(MAX_PROBLEMS, incidents.size()), incidents.size()).clear();
    reasons = model.fallbacks().stream().limit(MAX_REASONS).collect(toList());
  }

  /** Takes the history directory, for the commands that it shows. */
  public static String of(ReportModel model, String directory) {
    return Templates.render(
        "page.html", model, new ReportPage(model, Urls.withoutSecrets(directory)));
  }

  static final class Incident {
    final QueryReport query;
    final Problem problem;

    Incident(QueryReport query, Problem problem) {
      this.query = query;
      this.problem = problem;
    }
  }

  static final class Section {
    final QueryReport query;
    final String ranOn;
    final String reads;
    final String explainedAs;
    final double longest;
    final List<Dot> dots = new ArrayList<>();

    Section(QueryReport query) {
      this.query = query;
      ranOn = query.engine.map(Section::ranOn).orElse("");
      reads = String.join(", ", query.history.tables());
      explainedAs = String.join(" or ", QueryReport.detailsOf(query.history).rowFingerprints());
      List<Run> runs = query.history.runs();
      longest = runs.stream().mapToDouble(Run::millis).reduce(1, Math::max);
      for (Run run : runs) {
        dots.add(new Dot(run, (dots.size() + 0.5) / runs.size(), run.millis() / longest));
      }
    }

    private static String ranOn(String engine) {
      return engine.equals("spark")
          ? "on Spark"
          : engine.equals("comet") ? "on Comet" : "partly on Comet";
    }
  }

  /** A run in its query's chart, whose plot is 230 by 56 pixels. */
  static final class Dot {
    final Run run;
    final String position;
    final String startedAt;
    final boolean isFinished;

    Dot(Run run, double across, double up) {
      this.run = run;
      position = String.format(Locale.ROOT, "%.1f %.1f", 230 * across, -56 * up);
      startedAt = Instant.ofEpochMilli(run.startedAt()).truncatedTo(ChronoUnit.SECONDS).toString();
      isFinished = run.outcome() == Run.Outcome.FINISHED;
    }
  }
}
