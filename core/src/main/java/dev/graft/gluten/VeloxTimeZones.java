package dev.graft.gluten;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Pattern;

/**
 * Velox knows regions and offsets such as {@code +05:30}. It rejects Java's short names, and drops
 * the minutes of an offset that follows {@code GMT} or {@code UTC}.
 */
final class VeloxTimeZones {
  /** Spark accepts an hour or a minute of one digit, which {@link ZoneId} does not. */
  private static final Pattern ONE_DIGIT = Pattern.compile("(?<=[+-])\\d(?=:)|(?<=:)\\d$");

  private VeloxTimeZones() {}

  /** Velox's name for the zone that Spark takes this one to be. */
  static String name(String sparkName) {
    ZoneId zone =
        ZoneId.of(ONE_DIGIT.matcher(sparkName).replaceAll("0$0"), ZoneId.SHORT_IDS).normalized();
    return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }
}
