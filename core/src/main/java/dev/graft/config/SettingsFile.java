package dev.graft.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads a file written like {@code spark-defaults.conf}: Java properties, in UTF-8 or UTF-16. */
public final class SettingsFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_KEYS = 2000;

  /** A document's start, or a key that only opens a block. */
  private static final Pattern YAML_OR_JSON =
      Pattern.compile("---|\\{.*|(\\w++|spark\\.(graft|comet|comet\\.cbo)):");

  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\w.]+");

  private final String name;
  private final Predicate<String> wanted;
  private final Consumer<String> warnings;
  private final Map<String, RawSetting> entries = new LinkedHashMap<>();
  private final Map<String, Integer> lineOfKey = new HashMap<>();

  private SettingsFile(String name, Predicate<String> wanted, Consumer<String> warnings) {
    this.name = name;
    this.wanted = wanted;
    this.warnings = warnings;
  }

  /**
   * Returns the entries whose keys are wanted, in the file's order. As in Spark, a later line
   * replaces an earlier one.
   *
   * @throws IOException with the cause, if this is no such file at all
   */
  public static List<RawSetting> read(
      InputStream input, String name, Predicate<String> wanted, Consumer<String> warnings)
      throws IOException {
    SettingsFile file = new SettingsFile(name, wanted, warnings);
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
      file.add(entry.toString(), number);
    }
    return Collections.unmodifiableList(new ArrayList<>(file.entries.values()));
  }

  private void add(String text, int line) throws IOException {
    if (YAML_OR_JSON.matcher(text.trim()).matches()) {
      throw new IOException(
          "line " + line + " looks like YAML or JSON; write each key in full, and then its value");
    }
    String place = name + ", line " + line;
    Properties parsed = parse(text, line);
    for (String key : parsed.stringPropertyNames()) {
      if (wanted.test(key)) {
        add(RawSetting.atStartUp(key, parsed.getProperty(key, "").trim(), place), line);
      } else if (!key.startsWith("spark.")) {
        // As after --conf, or in quotes.
        Arrays.stream(BETWEEN_WORDS.split(text))
            .filter(word -> word.startsWith("spark.") && wanted.test(word))
            .findFirst()
            .ifPresent(
                buried ->
                    warnings.accept(ignoring(buried, place, "a line must start with its key")));
      }
    }
  }

  private void add(RawSetting entry, int line) throws IOException {
    // The mark of a byte that is not UTF-8. In a comment or another's value, it does no harm.
    if ((entry.key() + ValueFormat.withoutComment(entry.value())).contains("\uFFFD")) {
      warnings.accept(ignoring(entry.key(), entry.place(), "the line is not UTF-8"));
      return;
    }
    Integer earlier = lineOfKey.put(entry.key(), line);
    if (earlier != null) {
      warnings.accept(
          ignoring(entry.key(), name + ", line " + earlier, "line " + line + " gives it again"));
    }
    entries.put(entry.key(), entry);
    if (entries.size() > MAX_KEYS) {
      throw new IOException("it has more than " + MAX_KEYS + " keys to read");
    }
  }

  private static String ignoring(String key, String place, String why) {
    return SettingProblem.of(key, place, why).warning();
  }

  private static String text(InputStream input) throws IOException {
    byte[] bytes =
        IOUtils.toByteArray(
            BoundedInputStream.builder().setInputStream(input).setMaxCount(MAX_BYTES + 1).get());
    if (bytes.length > MAX_BYTES) {
      throw new IOException("it is larger than 1 MiB");
    }
    // This reader takes UTF-8 unless a byte-order mark says otherwise. The text need not be XML.
    String text = IOUtils.toString(XmlStreamReader.builder().setByteArray(bytes).get());
    if (text.indexOf('\0') >= 0) {
      throw new IOException("it is not text in UTF-8, or in UTF-16 with a byte-order mark");
    }
    // Files that were joined have a mark each.
    return text.replace("\uFEFF", "");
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
