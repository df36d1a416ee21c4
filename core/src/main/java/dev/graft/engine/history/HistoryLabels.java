package dev.graft.engine.history;

import java.util.Optional;
import java.util.regex.Pattern;

/** The only text in a history. It must stay the same from run to run, and hold no literal. */
public final class HistoryLabels {
  private static final int MAX_LENGTH = 200;

  /** What may be a literal or a secret, or the beginning of a statement. */
  private static final Pattern LIKE_SQL =
      Pattern.compile(
          "(?is)[\"`\\n=<>]|://|(?<!\\w)'|^\\W*(--|/\\*|(from|values|explain|set|call|execute)\\s*\\W|select\\b.*(\\bfrom\\b|[\\d*(])|with\\s+\\S+\\s+as\\b"
              + "|(insert|merge)\\s+(into|overwrite)\\b|delete\\s+from\\b|update\\s+\\S+\\s+set\\b"
              + "|(create|replace|alter|cache)\\s+(or|table|view|temp\\w*|global|external|lazy)\\b)|\\bwhere\\b.*\\d|\\bselect\\b.*\\bfrom\\b|\\bvalues\\s*\\(");

  private HistoryLabels() {}

  /** The job's description, unless that is a statement, as {@code spark-sql} makes it. */
  public static Optional<String> description(Optional<String> given) {
    return given.filter(text -> !LIKE_SQL.matcher(text).find()).map(HistoryLabels::shortened);
  }

  public static String job(Optional<String> description, String application) {
    return description(description).orElse(application);
  }

  public static String shortened(String label) {
    return label.length() > MAX_LENGTH ? label.substring(0, MAX_LENGTH) + "..." : label;
  }
}
