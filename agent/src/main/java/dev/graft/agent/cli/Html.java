package dev.graft.agent.cli;

import java.util.Arrays;
import java.util.Locale;

/** HTML that is built from constant templates. Whatever is put into them stays text. */
final class Html {
  private final StringBuilder html = new StringBuilder();

  @SuppressWarnings(
      "AnnotateFormatMethod") // The annotation is in a library that core does without.
  Html add(String template, Object... values) {
    Object[] safe =
        Arrays.stream(values)
            .map(
                value ->
                    value instanceof Number || value instanceof Html
                        ? value
                        : escape(value.toString()))
            .toArray();
    html.append(String.format(Locale.ROOT, template, safe)).append('\n');
    return this;
  }

  static String time(double millis) {
    if (Math.abs(millis) < 1000) {
      return Math.round(millis) + " ms";
    }
    double seconds = millis / 1000;
    if (Math.abs(seconds) < 120) {
      return String.format(Locale.ROOT, "%.1f s", seconds);
    }
    return Math.abs(seconds) < 7200
        ? String.format(Locale.ROOT, "%.1f min", seconds / 60)
        : String.format(Locale.ROOT, "%,.1f h", seconds / 3600);
  }

  @Override
  public String toString() {
    return html.toString();
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("'", "&#39;")
        .replace("\"", "&quot;");
  }
}
