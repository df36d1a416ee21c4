package dev.graft.config;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times in Spark's spellings. Unlike Spark's own, they may have a fraction. */
final class Durations {
  private static final Pattern TIME =
      Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?|\\.\\d{1,9}) ?([a-z]+)");

  /** Longer times count as this, so that multiples of a deadline still fit in nanoseconds. */
  private static final Duration LONGEST = Duration.ofDays(3650);

  private Durations() {}

  /** Returns nothing unless the time has a unit and is above 0. */
  static Optional<Duration> parse(String text) {
    Matcher time = TIME.matcher(text.toLowerCase(Locale.ROOT));
    if (!time.matches()) {
      return Optional.empty();
    }
    double count = Double.parseDouble(time.group(1));
    return unit(time.group(2))
        .map(unit -> Math.min(LONGEST.toNanos(), Math.round(count * unit.toNanos(1))))
        .filter(nanoseconds -> nanoseconds > 0)
        .map(Duration::ofNanos);
  }

  private static Optional<TimeUnit> unit(String name) {
    switch (name) {
      case "us":
        return Optional.of(TimeUnit.MICROSECONDS);
      case "ms":
        return Optional.of(TimeUnit.MILLISECONDS);
      case "s":
        return Optional.of(TimeUnit.SECONDS);
      case "m":
      case "min":
        return Optional.of(TimeUnit.MINUTES);
      case "h":
        return Optional.of(TimeUnit.HOURS);
      case "d":
        return Optional.of(TimeUnit.DAYS);
      default:
        return Optional.empty();
    }
  }
}
