package dev.graft.engine.history;

import java.util.Optional;
import java.util.regex.Pattern;

/** The only text in a history. It must stay the same from run to run, and hold no literal. */
public final class HistoryLabels {
  private static final int MAX_LENGTH = 200;

  
private static final Pattern LIKE_SQL =
      Pattern.compile("(?i)['\"`\\n=<(]|\\b(select|insert|create|from|table|values)\\b");

  private HistoryLabels() {}

  
/** The job's description, unless that is a statement, as {@code spark-sql} makes it. */
  public static String job(Optional<String> description, String application) {
    return description.filter(text -> !LIKE_SQL.matcher(text).find()).orElse(application);
  }

  static String shortened(String label) {
    return label.length() > MAX_LENGTH ? label.substring(0, MAX_LENGTH) + "..." : label;
  }
}
