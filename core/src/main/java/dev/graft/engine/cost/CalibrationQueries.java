package dev.graft.engine.cost;

import dev.graft.config.BundledSettings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The SQL of the calibration, by name and in order. */
public final class CalibrationQueries {
  private static final Pattern AMOUNT = Pattern.compile("\\{(\\d+)}");

  private CalibrationQueries() {}

  public static Map<String, String> tables(double scale) {
    return read("tables.conf", scale);
  }

  public static Map<String, String> queries(double scale) {
    return read("probes.conf", scale);
  }

  /** Each name is that of a switch, a dot and a number. */
  public static Map<String, String> switchQueries(double scale) {
    return read("switches.conf", scale);
  }

  private static Map<String, String> read(String name, double scale) {
    Map<String, String> texts = new LinkedHashMap<>();
    BundledSettings.entries(CalibrationQueries.class, name)
        .forEach(entry -> texts.put(entry.key(), scaled(entry.value(), scale)));
    return texts;
  }

  @SuppressWarnings("JdkObsolete") // Java 8's Matcher takes no StringBuilder.
  private static String scaled(String sql, double scale) {
    StringBuffer text = new StringBuffer();
    Matcher amount = AMOUNT.matcher(sql);
    while (amount.find()) {
      long scaled = Math.max(1, Math.round(Long.parseLong(amount.group(1)) * scale));
      amount.appendReplacement(text, Long.toString(scaled));
    }
    return amount.appendTail(text).toString();
  }
}
