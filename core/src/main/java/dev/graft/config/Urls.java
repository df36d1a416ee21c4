package dev.graft.config;

import java.util.regex.Pattern;

/** An address may carry a password or a token, which no message may show. */
public final class Urls {
  /** Up to the last at sign, because a secret key may hold slashes. */
  private static final Pattern CREDENTIALS = Pattern.compile("(?<=://)\\S*@");

  /** The exclamation mark of a jar's address ends it. */
  private static final Pattern QUERY = Pattern.compile("\\?[^\\s!]++");

  private Urls() {}

  /** Takes an address, or a line that may hold some. */
  public static String withoutSecrets(String text) {
    return QUERY.matcher(CREDENTIALS.matcher(text).replaceAll("")).replaceAll("");
  }
}
