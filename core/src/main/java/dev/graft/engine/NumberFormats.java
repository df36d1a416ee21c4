package dev.graft.engine;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Numbers as the analysis shows them. */
final class NumberFormats {
  private NumberFormats() {}

  static String rows(double count) {
    return grouped(BigDecimal.valueOf(Math.ceil(count)), 0);
  }

  static String time(double nanoseconds) {
    return grouped(BigDecimal.valueOf(nanoseconds / 1e6), 1) + " ms";
  }

  /** By hand, because {@code String.format} would take a fifth of all that a decision costs. */
  private static String grouped(BigDecimal number, int decimals) {
    StringBuilder digits =
        new StringBuilder(number.setScale(decimals, RoundingMode.HALF_UP).toPlainString());
    int point = decimals == 0 ? digits.length() : digits.length() - decimals - 1;
    for (int comma = point - 3; comma > 0; comma -= 3) {
      digits.insert(comma, ',');
    }
    return digits.toString();
  }
}
