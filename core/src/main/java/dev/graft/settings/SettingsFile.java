package dev.graft.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.function.Predicate;

/** Reads a file written like {@code spark-defaults.conf}: Java properties in UTF-8. */
public final class SettingsFile {
  private static final int MAX_BYTES = 1 << 20;

  private SettingsFile() {}

  /**
   * Returns the entries whose keys are wanted, in order of precedence: as in Spark, a later line
   * beats an earlier one.
   */
  public static List<Entry> read(InputStream input, String name, Predicate<String> wanted)
      throws IOException {
    List<Entry> entries = new ArrayList<>();
    String[] lines = text(input).split("\r\n|\r|\n", -1);
    int next = 0;
    // Properties knows no line numbers, so it gets one entry at a time.
    while (next < lines.length) {
      int number = next + 1;
      StringBuilder entry = new StringBuilder(lines[next++]);
      if (isComment(entry.toString())) {
        continue;
      }
      while (next < lines.length && continues(entry)) {
        entry.append('\n').append(lines[next++]);
      }
      Properties parsed = parse(entry.toString(), number);
      for (String key : parsed.stringPropertyNames()) {
        if (wanted.test(key)) {
          String value = parsed.getProperty(key, "").trim();
          entries.add(Entry.atStartUp(key, value, name + ", line " + number));
        }
      }
    }
    Collections.reverse(entries);
    return entries;
  }

  private static String text(InputStream input) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] buffer = new byte[8192];
    for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
      bytes.write(buffer, 0, count);
      if (bytes.size() > MAX_BYTES) {
        throw new IOException("it is larger than 1 MiB");
      }
    }
    String text = new String(bytes.toByteArray(), UTF_8);
    if (text.indexOf('\0') >= 0) {
      throw new IOException("it is not UTF-8 text");
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private static boolean isComment(String line) {
    String trimmed = line.trim();
    return trimmed.startsWith("#") || trimmed.startsWith("!");
  }

  private static boolean continues(CharSequence line) {
    int end = line.length();
    while (end > 0 && line.charAt(end - 1) == '\\') {
      end--;
    }
    return (line.length() - end) % 2 == 1;
  }

  private static Properties parse(String entry, int line) throws IOException {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(entry));
    } catch (IllegalArgumentException e) {
      throw new IOException("line " + line + " has a malformed Unicode escape", e);
    }
    return properties;
  }
}
