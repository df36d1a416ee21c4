package dev.graft.engine.decision;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/**
 * Numbers as the analysis shows them. The formats are shared, because {@code String.format} would
 * take a fifth of all that a decision costs.
 */
final class NumberFormats {
  private static final DecimalFormatSymbols SYMBOLS = new DecimalFormatSymbols(Locale.ROOT);
  private static final DecimalFormat ROWS = new DecimalFormat("#,##0", SYMBOLS);
  private static final DecimalFormat MILLIS = new DecimalFormat("#,##0.0 ms", SYMBOLS);

  private NumberFormats() {}

  static synchronized String rows(double count) {
    return ROWS.format(Math.ceil(count));
  }

  static synchronized String time(double nanoseconds) {
    return MILLIS.format(Math.floor(nanoseconds / 1e5 + 0.5) / 10);
  }
}
