package dev.graft.agent.cli;

import dev.graft.engine.DecisionBasis;
import dev.graft.engine.history.Run;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** A query's runs in order, as dots whose height is their time. */
final class RunChart {
  private static final double LEFT = 58;
  private static final double WIDTH = 230;
  private static final double TOP = 8;
  private static final double HEIGHT = 56;

  private RunChart() {}

  static Html draw(List<Run> runs) {
    double longest = Math.max(1, runs.stream().mapToDouble(Run::millis).max().orElse(0));
    Html svg =
        new Html()
            .add("<svg width='300' height='72' role='img' aria-label='The time of each run'>")
            .add(
                "<path class='axis' d='M%.0f %.0fh%.0fm0 %.0fH%1$.0f'/>",
                LEFT - 6, TOP, WIDTH + 12, HEIGHT)
            .add("<text x='%.0f' y='%.0f'>%s</text>", LEFT - 10, TOP + 4, Html.time(longest))
            .add("<text x='%.0f' y='%.0f'>0</text>", LEFT - 10, TOP + HEIGHT + 4);
    for (int index = 0; index < runs.size(); index++) {
      Run run = runs.get(index);
      double x = LEFT + WIDTH * (index + 0.5) / runs.size();
      double y = TOP + HEIGHT * (1 - run.millis() / longest);
      if (run.outcome() == Run.Outcome.FINISHED) {
        String trial = run.basis() == DecisionBasis.TRIAL ? " trial" : "";
        svg.add(
            "<circle class='%s%s' cx='%.1f' cy='%.1f' r='3'>%s</circle>",
            colour(run.candidate()), trial, x, y, title(run));
      } else {
        svg.add(
            "<path class='%s' d='M%.1f %.1fl6 6m0-6l-6 6'>%s</path>",
            colour(run.candidate()), x - 3, y - 3, title(run));
      }
    }
    return svg.add("</svg>");
  }

  static String colour(String candidate) {
    return candidate.equals("spark") || candidate.equals("comet") ? candidate : "other";
  }

  private static Html title(Run run) {
    return new Html()
        .add(
            "<title>%s: %s on %s (%s, %s)</title>",
            Instant.ofEpochMilli(run.startedAt()).truncatedTo(ChronoUnit.SECONDS),
            Html.time(run.millis()),
            run.candidate(),
            run.basis().name().toLowerCase(Locale.ROOT),
            run.outcome().name().toLowerCase(Locale.ROOT));
  }
}
