package dev.graft.apps.benchmark;

import java.util.List;

/** Draws each query's estimated speed-up against its measured one, on logarithmic axes, as SVG. */
final class Chart {
  private static final List<String> TICKS = List.of("0.25", "0.5", "1", "2", "4", "8");
  private static final double LEFT = 60;
  private static final double TOP = 50;
  private static final double SIDE = 400;

  private final Svg svg;

  private Chart(String title) {
    svg =
        new Svg(
            505, title, "Blue: kept on Comet. Orange: sent back to Spark. Area: time on Spark.");
  }

  static String draw(String title, List<Measurement> queries) {
    Chart chart = new Chart(title);
    chart.axes();
    queries.forEach(chart::point);
    return chart.svg.toString();
  }

  private void axes() {
    for (String tick : TICKS) {
      double value = Double.parseDouble(tick);
      String colour = value == 1 ? "#555" : "#e3e3e3";
      svg.add(
          "<path d='M%.0f %.0fv%.0fM%.0f %.0fh%.0f' stroke='%s'/>",
          x(value), TOP, SIDE, LEFT, y(value), SIDE, colour);
      svg.add("<text x='%.0f' y='%.0f'>%s</text>", x(value), TOP + SIDE + 18, tick);
      svg.add("<text x='%.0f' y='%.0f'>%s</text>", LEFT - 18, y(value) + 4, tick);
    }
    svg.add(
        "<path d='M%.0f %.0fl%.0f %.0f' stroke='#999' stroke-dasharray='4'/>",
        LEFT, TOP + SIDE, SIDE, -SIDE);
    svg.add("<text x='260' y='492'>Measured speed-up of Comet</text>");
    svg.add("<text transform='translate(16 250) rotate(-90)'>Estimated speed-up</text>");
  }

  private void point(Measurement query) {
    svg.add(
        "<circle cx='%.1f' cy='%.1f' r='%.1f' fill='%s' fill-opacity='0.55'/>",
        x(query.speedup()),
        y(query.estimate()),
        Math.max(2, Math.sqrt(query.time(SessionSetup.SPARK)) / 7),
        query.sentBack() ? Svg.ORANGE : Svg.BLUE);
  }

  private static double x(double speedup) {
    return LEFT + SIDE * share(speedup);
  }

  private static double y(double speedup) {
    return TOP + SIDE * (1 - share(speedup));
  }

  /** A value beyond the axis is drawn on its end. */
  private static double share(double speedup) {
    return Math.max(0, Math.min(1, Math.log(speedup / 0.25) / Math.log(8 / 0.25)));
  }
}
