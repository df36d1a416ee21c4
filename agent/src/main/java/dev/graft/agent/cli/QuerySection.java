package dev.graft.agent.cli;

import dev.graft.config.Urls;
import dev.graft.engine.report.NetGain;
import dev.graft.engine.report.Problem;
import dev.graft.engine.report.QueryReport;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;

/** One query on the page: a line, which opens to show its details. */
final class QuerySection {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./:@+-]+");

  private final QueryReport query;
  private final Html html = new Html();

  private QuerySection(QueryReport query) {
    this.query = query;
  }

  static Html of(QueryReport query, String directory) {
    QuerySection section = new QuerySection(query);
    section.addLine();
    section.addFacts();
    section.addList("What went wrong", query.problems, QuerySection::problem);
    section.addList(
        "Left to Spark by stock Comet",
        query.fallbacks(),
        fallback -> new Html().add("<b>%s</b>: %s", fallback.operator(), fallback.reason()));
    section.addList(
        "Verifications",
        query.history.verifications(),
        each ->
            new Html()
                .add(
                    "%s, on %s: %s", date(each.startedAt()), each.candidate(), each.description()));
    section.html.add(
        "<h3>Runs</h3>%s<p><small>Oldest first, on <b class='comet'>stock Comet</b>, <b class='spark'>Spark</b> or <b class='other'>Comet with switches</b>. A ring is a trial, and a cross did not finish.</small>",
        RunChart.draw(query.history.runs()));
    section.html.add("<h3>Net gain</h3>%s", net(query.net));
    section.addCommands(directory);
    return section.html.add("</details>");
  }

  static Html problem(Problem problem) {
    return new Html()
        .add(
            "<span class='%s'>%s</span> on %s (%s): %s. <small>%s, last on %s. %s lost%s. %s</small>",
            problem.kind() == Problem.Kind.VETO ? "" : "wrong",
            sentenceCase(problem.kind()),
            problem.candidate(),
            problem.type(),
            problem.description(),
            problem.times() == 1 ? "Once" : problem.times() + " times",
            date(problem.lastAt()),
            Html.time(problem.lostMillis()),
            problem.kind() == Problem.Kind.VETO ? " (estimated)" : "",
            problem.isCausedByGraft() ? "Graft's choice caused it." : "Graft did not cause it.");
  }

  static Html net(NetGain net) {
    Html parts =
        new Html()
            .add(
                "<dl><dt>Net</dt><dd><b>%s</b> &plusmn; %s</dd>",
                Html.time(net.millis()), Html.time(net.uncertaintyMillis()));
    for (NetGain.Part part : NetGain.Part.values()) {
      if (net.millis(part) != 0) {
        boolean isSaving = part == NetGain.Part.MEASURED || part == NetGain.Part.ESTIMATED;
        parts.add(
            "<dt>%s</dt><dd>%s</dd>",
            isSaving ? "Saved, " + part.name().toLowerCase(Locale.ROOT) : sentenceCase(part),
            Html.time(net.millis(part)));
      }
    }
    return parts.add("</dl>");
  }

  private void addLine() {
    html.add("<details><summary><b>%s</b>", query.label());
    if (query.hasGoneWrong()) {
      html.add("<span class='wrong'>%s</span>", sentenceCase(query.problems.get(0).kind()));
    }
    html.add(
        "<br><small>%s &middot; %s &middot; net %s &middot; %s</small></summary>",
        engine(),
        Html.time(query.savings.millis()),
        Html.time(query.net.millis()),
        query.history.query());
  }

  private String engine() {
    switch (query.engine()) {
      case "spark":
        return "Ran on Spark";
      case "comet":
        return "Ran on Comet";
      case "mixed":
        return "Ran partly on Comet";
      default:
        return "Engine not recorded";
    }
  }

  private void addFacts() {
    html.add("<dl>");
    addFact("Job", query.history.job());
    query
        .history
        .details()
        .ifPresent(
            details -> {
              addFact("Name", details.name());
              addFact("Call site", details.callSite());
              addFact("Action", details.action());
              addFact("Writes", details.writes());
              addFact(
                  "Last run", details.application() + ", SQL execution " + details.executionId());
              addFact("explain() before the write", String.join(" or ", details.rowFingerprints()));
            });
    addFact("Reads", String.join(", ", query.history.tables()));
    addFact(
        "Candidate",
        query.savings.choice() + (query.savings.wouldChange() ? "; Graft would choose spark" : ""));
    addFact("Reason", query.savings.reason());
    addFact("Pinned to", query.history.pin().orElse(""));
    html.add("</dl>");
  }

  private void addFact(String name, String value) {
    if (!value.isEmpty()) {
      html.add("<dt>%s</dt><dd>%s</dd>", name, value);
    }
  }

  private <T> void addList(String title, List<T> items, Function<T, Html> item) {
    if (!items.isEmpty()) {
      html.add("<h3>%s</h3><ul>", title);
      items.forEach(each -> html.add("<li>%s", item.apply(each)));
      html.add("</ul>");
    }
  }

  private void addCommands(String directory) {
    String path = Urls.withoutSecrets(directory);
    String arguments =
        (PLAIN_WORD.matcher(path).matches() ? path : "'" + path.replace("'", "'\\''") + "'")
            + " "
            + query.history.query();
    html.add(
        "<h3>Steer it</h3><pre>java -jar graft.jar pin %1$s spark\njava -jar graft.jar pin %1$s comet\njava -jar graft.jar unpin %1$s\njava -jar graft.jar forget %1$s</pre>",
        arguments);
  }

  private static String date(long epochMillis) {
    return Instant.ofEpochMilli(epochMillis)
        .truncatedTo(ChronoUnit.MINUTES)
        .toString()
        .replace('T', ' ')
        .replace(":00Z", " UTC");
  }

  private static String sentenceCase(Enum<?> value) {
    return value.name().charAt(0) + value.name().substring(1).toLowerCase(Locale.ROOT);
  }
}
