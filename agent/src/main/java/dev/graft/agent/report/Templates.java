package dev.graft.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.Iteration;
import com.github.mustachejava.reflect.ReflectionObjectHandler;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Mustache templates among this package's resources. Those of the page escape every value;
 * those of plain text use three braces, which do not.
 */
public final class Templates {
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(UTC);

  private Templates() {}

  /** A name in the template is a field or a method, not private, of one of the scopes. */
  public static String render(String template, Object... scopes) {
    DefaultMustacheFactory factory =
        new DefaultMustacheFactory(
            name ->
                new InputStreamReader(
                    requireNonNull(Templates.class.getResourceAsStream(name), name), UTF_8));
    factory.setObjectHandler(new Values());
    return factory.compile(template).execute(new StringWriter(), scopes).toString();
  }

  private static String time(double millis) {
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

  /** How values are shown. A {@code double} is a time in milliseconds. */
  private static final class Values extends ReflectionObjectHandler {
    @Override
    public String stringify(Object value) {
      if (value instanceof Double) {
        return time((Double) value);
      }
      if (value instanceof Integer) {
        return String.format(Locale.ROOT, "%,d", (Integer) value);
      }
      if (value instanceof Enum) {
        return value.toString().toLowerCase(Locale.ROOT);
      }
      return value instanceof Instant ? DATE.format((Instant) value) : value.toString();
    }

    /** A map's entries are of the JDK's hidden classes, which reflection may not open. */
    @Override
    public @Nullable Object coerce(@Nullable Object value) {
      return value instanceof Map.Entry
          ? new SimpleImmutableEntry<>((Map.Entry<?, ?>) value)
          : super.coerce(value);
    }

    /** Lets a template go through a map's {@code entrySet}. */
    @Override
    protected boolean areMethodsAccessible(Map<?, ?> map) {
      return true;
    }

    /** The number 0 counts as false, as an empty text or list does. */
    @Override
    public Writer iterate(Iteration each, Writer out, @Nullable Object value, List<Object> scopes) {
      return super.iterate(each, out, isZero(value) ? null : value, scopes);
    }

    @Override
    public Writer falsey(Iteration each, Writer out, @Nullable Object value, List<Object> scopes) {
      return super.falsey(each, out, isZero(value) ? null : value, scopes);
    }

    private static boolean isZero(@Nullable Object value) {
      return value instanceof Number && ((Number) value).doubleValue() == 0;
    }
  }
}
