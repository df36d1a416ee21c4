package dev.graft.settings;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** An immutable set of checked values. */
public final class Settings {
  private final Map<String, String> values;

  private Settings(Map<String, String> values) {
    this.values = Collections.unmodifiableMap(values);
  }

  /**
   * Takes the first valid entry for each key, so entries come in order of precedence. Every entry
   * that cannot apply is reported, even where another would have beaten it.
   */
  public static Settings resolve(
      List<Setting<?>> definitions, List<Entry> entries, Consumer<String> warnings) {
    Map<String, String> values = new HashMap<>();
    for (Entry entry : entries) {
      Optional<String> problem = problem(definitions, entry);
      if (problem.isPresent()) {
        warnings.accept(problem.get());
      } else {
        values.putIfAbsent(entry.key(), entry.value());
      }
    }
    return new Settings(values);
  }

  /** These settings, with the other ones filling the gaps. */
  public Settings over(Settings other) {
    Map<String, String> merged = new HashMap<>(other.values);
    merged.putAll(values);
    return new Settings(merged);
  }

  /** The value of a setting that has a default, or that a built-in source always gives. */
  public <T> T get(Setting<T> setting) {
    return find(setting).orElseThrow(() -> new IllegalStateException(setting.key() + " is unset"));
  }

  /** Whether the key, or any member of the family, has a valid entry. */
  public boolean isSet(Setting<?> setting) {
    return values.keySet().stream().anyMatch(setting::defines);
  }

  public <T> Optional<T> find(Setting<T> setting) {
    String text = values.get(setting.key());
    return text == null ? setting.defaultValue() : setting.format().parse(text);
  }

  private static Optional<String> problem(List<Setting<?>> definitions, Entry entry) {
    for (Setting<?> setting : definitions) {
      if (setting.defines(entry.key())) {
        return problem(setting, entry);
      }
    }
    String nearest = Spelling.nearest(entry.key(), definitions);
    return ignoring(entry.key(), entry, "there is no such key. The nearest is " + nearest);
  }

  private static Optional<String> problem(Setting<?> setting, Entry entry) {
    if (setting.isStartUp() && entry.fromSession()) {
      return ignoring(entry.key(), entry, "it can be set only at start-up");
    }
    if (setting.format().parse(entry.value()).isPresent()) {
      return Optional.empty();
    }
    // An address may carry a password or a token.
    String shown = entry.value().replaceFirst("(?s)([:/?@]).*", "$1...");
    return ignoring(
        entry.key() + "='" + shown + "'", entry, "it must be " + setting.format().allowed());
  }

  private static Optional<String> ignoring(String what, Entry entry, String why) {
    return Optional.of("graft ignores " + what + " in " + entry.place() + ": " + why);
  }
}
