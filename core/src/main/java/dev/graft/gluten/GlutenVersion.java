package dev.graft.gluten;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The versions whose lists are built in. The tables name each by its first two numbers. */
public enum GlutenVersion {
  V1_2("1.2.1"),
  V1_3("1.3.0"),
  V1_4("1.4.0"),
  V1_5("1.5.0"),
  V1_6("1.6.0"),
  MAIN("1.7.0-SNAPSHOT");

  private static final Pattern LINE = Pattern.compile("(\\d{1,3})\\.(\\d{1,3}).*");

  private final String reported;

  GlutenVersion(String reported) {
    this.reported = reported;
  }

  /** The newest version that is not of a later line. Text with no number in it gets the newest. */
  public static GlutenVersion nearest(String reported) {
    GlutenVersion nearest = V1_2;
    for (GlutenVersion version : values()) {
      if (line(version.reported) <= line(reported)) {
        nearest = version;
      }
    }
    return nearest;
  }

  public static boolean isKnown(String reported) {
    return nearest(reported).reported.equals(reported);
  }

  /** The value of {@code gluten_version} in that Gluten. */
  public String reported() {
    return reported;
  }

  /** Whether it is in a range: {@code 1.3}, {@code 1.3+} or {@code 1.2-1.4}. */
  public boolean isIn(String range) {
    String last = range.substring(range.indexOf('-') + 1);
    return line(reported) >= line(range) && (range.endsWith("+") || line(reported) <= line(last));
  }

  private static int line(String version) {
    Matcher numbers = LINE.matcher(version);
    return numbers.matches()
        ? Integer.parseInt(numbers.group(1)) * 1000 + Integer.parseInt(numbers.group(2))
        : Integer.MAX_VALUE;
  }
}
