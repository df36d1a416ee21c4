package dev.graft.apps.benchmark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What learning made of the queries. A candidate is charged the time measured for it afterwards, so
 * the luck that made Graft choose it does not flatter it.
 */
final class LearningReport {
  private static final double LEFT = 60;
  private static final double TOP = 50;
  private static final double WIDTH = 400;
  private static final double HEIGHT = 240;

  private final List<List<LearningRun>> rounds;
  private final Report report;
  private final Map<String, Measurement> measurements;

  LearningReport(List<List<LearningRun>> rounds, List<Measurement> measured) {
    this.rounds = rounds;
    report = new Report(measured);
    measurements = measured.stream().collect(toMap(Measurement::query, query -> query));
  }

  double regret(int round, Function<LearningRun, SessionSetup> setup) {
    Map<String, SessionSetup> setups =
        rounds.get(round).stream().collect(toMap(LearningRun::query, setup));
    return report.regret(query -> query.time(requireNonNull(setups.get(query.query()))));
  }

  String text() {
    List<LearningRun> last = rounds.get(rounds.size() - 1);
    List<LearningRun> all = rounds.stream().flatMap(List::stream).toList();
    return String.format(
        Locale.ROOT,
        """
        Regret of each round          %s
        Regret of all rounds          %.3f, exploring included
        Regret of the settled choices %.3f
        Trials                        %d of %d runs; %.0f s of %.0f s on the clock
        Settled on other than Comet   %s
        """,
        IntStream.range(0, rounds.size())
            .mapToObj(
                round -> String.format(Locale.ROOT, "%.2f", regret(round, LearningRun::setup)))
            .collect(joining(" ")),
        IntStream.range(0, rounds.size())
            .mapToDouble(round -> regret(round, LearningRun::setup))
            .average()
            .orElseThrow(),
        regret(rounds.size() - 1, LearningRun::settled),
        all.stream().filter(LearningRun::trial).count(),
        all.size(),
        all.stream().filter(LearningRun::trial).mapToDouble(LearningRun::millis).sum() / 1000,
        all.stream().mapToDouble(LearningRun::millis).sum() / 1000,
        last.stream()
            .filter(run -> run.settled() != SessionSetup.COMET)
            .map(this::describe)
            .collect(joining(", ")));
  }

  String chart(String title) {
    Svg svg =
        new Svg(345, title, "Blue: the settled choices. Orange: each round, trials included.");
    for (int tenths = 9; tenths <= 13; tenths++) {
      double regret = tenths / 10.0;
      String colour = tenths == 10 ? "#555" : "#e3e3e3";
      svg.add("<path d='M%.0f %.0fh%.0f' stroke='%s'/>", LEFT, y(regret), WIDTH, colour);
      svg.add("<text x='%.0f' y='%.0f'>%.1f</text>", LEFT - 18, y(regret) + 4, regret);
    }
    for (int round = 0; round < rounds.size(); round++) {
      svg.add("<text x='%.0f' y='%.0f'>%d</text>", x(round), TOP + HEIGHT + 18, round + 1);
    }
    line(svg, LearningRun::setup, Svg.ORANGE);
    line(svg, LearningRun::settled, Svg.BLUE);
    svg.add("<text x='260' y='332'>Runs of each query</text>");
    svg.add("<text transform='translate(16 170) rotate(-90)'>Regret</text>");
    return svg.toString();
  }

  private String describe(LearningRun run) {
    Measurement measured = requireNonNull(measurements.get(run.query()));
    return String.format(
        Locale.ROOT,
        "%s on %s (%.2f)",
        run.query(),
        run.settled(),
        measured.time(run.settled()) / measured.time(SessionSetup.COMET));
  }

  private void line(Svg svg, Function<LearningRun, SessionSetup> setup, String colour) {
    svg.add(
        "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>",
        IntStream.range(0, rounds.size())
            .mapToObj(round -> Math.round(x(round)) + "," + Math.round(y(regret(round, setup))))
            .collect(joining(" ")),
        colour);
  }

  private double x(int round) {
    return LEFT + WIDTH * round / Math.max(1, rounds.size() - 1);
  }

  /** A value beyond the axis is drawn on its end. */
  private static double y(double regret) {
    return TOP + HEIGHT * Math.max(0, Math.min(1, (1.3 - regret) / 0.4));
  }
}
