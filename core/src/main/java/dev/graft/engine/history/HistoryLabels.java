package dev.graft.engine.history;

import java.util.Optional;
import java.util.regex.Pattern;

/** The only text in a history. It must stay the same from run to run, and hold no literal. */
public final class HistoryLabels {
  private static final int MAX_LENGTH = 200;

  /** Azure names a container where others have a user. */
  private static final Pattern CREDENTIALS_OR_PARTITION =
      Pattern.compile("(?<=://)(?<!abfs://|abfss://|wasb://|wasbs://)[^/]*@|/[^/=,]*=[^/]*");

  private static final Pattern RANDOM_ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\p{XDigit}{16,}+");

  /** A year or a longer number, with what follows it in a date; or a numbered directory. */
  private static final Pattern NUMBER =
      Pattern.compile("\\d{4,}([-_.:T]\\d+){0,6}|(?<=/)\\d+(?=/|$)");

  private static final Pattern LIKE_SQL =
      Pattern.compile("(?i)['\"`\\n=<(]|\\b(select|insert|create|from|table|values)\\b");

  private HistoryLabels() {}

  /** A table's name or path, without its partitions, dates and serial numbers. */
  public static String table(String name) {
    String table = CREDENTIALS_OR_PARTITION.matcher(name).replaceAll("");
    return NUMBER.matcher(RANDOM_ID.matcher(table).replaceAll("#")).replaceAll("#");
  }

  /** The job's description, unless that is a statement, as {@code spark-sql} makes it. */
  public static String job(Optional<String> description, String application) {
    return description.filter(text -> !LIKE_SQL.matcher(text).find()).orElse(application);
  }

  static String shortened(String label) {
    return label.length() > MAX_LENGTH ? label.substring(0, MAX_LENGTH) + "..." : label;
  }
}
