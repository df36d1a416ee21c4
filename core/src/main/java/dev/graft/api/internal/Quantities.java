package dev.graft.api.internal;

import java.math.BigInteger;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and times as Spark writes them. */
public final class Quantities {
  private static final Pattern QUANTITY = Pattern.compile("(-?[0-9]+)([a-z]*)");
  private static final Pattern BARE_NUMBER = Pattern.compile("[0-9]+(\\.[0-9]+)?");
  private static final Pattern SIZE_UNIT = Pattern.compile("b|[kmgtp]b?");

  private Quantities() {}

  /** The size in whole units, of so many bytes each. */
  public static long size(String size, long bytesPerBareUnit, long bytesPerUnit) {
    Matcher parts = parts(size);
    if (parts.group(1).startsWith("-")) {
      throw new NumberFormatException("a size cannot be negative");
    }
    long given = parts.group(2).isEmpty() ? bytesPerBareUnit : bytesPer(parts.group(2));
    BigInteger count =
        new BigInteger(parts.group(1))
            .multiply(BigInteger.valueOf(given))
            .divide(BigInteger.valueOf(bytesPerUnit));
    if (count.bitLength() >= Long.SIZE) {
      throw new IllegalArgumentException("the size is too large");
    }
    return count.longValue();
  }

  public static long bytesPer(String unit) {
    if (!SIZE_UNIT.matcher(unit).matches()) {
      throw new NumberFormatException("the unit of a size must be one of b, k, m, g, t, p");
    }
    return 1L << (10 * "bkmgtp".indexOf(unit.charAt(0)));
  }

  public static long time(String time, TimeUnit unit) {
    Matcher parts = parts(time);
    return unit.convert(
        Long.parseLong(parts.group(1)), parts.group(2).isEmpty() ? unit : timeUnit(parts.group(2)));
  }

  public static TimeUnit timeUnit(String unit) {
    switch (unit) {
      case "us":
        return TimeUnit.MICROSECONDS;
      case "ms":
        return TimeUnit.MILLISECONDS;
      case "s":
        return TimeUnit.SECONDS;
      case "m":
      case "min":
        return TimeUnit.MINUTES;
      case "h":
        return TimeUnit.HOURS;
      case "d":
        return TimeUnit.DAYS;
      default:
        throw new NumberFormatException("the unit of a time must be one of us, ms, s, min, h, d");
    }
  }

  public static String withUnit(String quantity, String unit) {
    return BARE_NUMBER.matcher(quantity.trim()).matches() ? quantity.trim() + unit : quantity;
  }

  private static Matcher parts(String quantity) {
    Matcher parts = QUANTITY.matcher(quantity.trim().toLowerCase(Locale.ROOT));
    // Checked here, because the message of parseLong would quote the value.
    if (!parts.matches() || new BigInteger(parts.group(1)).bitLength() >= Long.SIZE) {
      throw new NumberFormatException("it must be a whole number with an optional unit");
    }
    return parts;
  }
}
