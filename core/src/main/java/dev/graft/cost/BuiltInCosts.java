package dev.graft.cost;

import static java.util.Objects.requireNonNull;

import dev.graft.settings.Settings;
import dev.graft.settings.SettingsFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The measured costs that ship in the jar, as files of ordinary keys. */
public final class BuiltInCosts {
  private BuiltInCosts() {}

  /** An unknown version takes the newest costs, which send the least back to Spark. */
  public static Settings forComet(String version) {
    String name = version.startsWith("0.") ? "comet-0.conf" : "comet-1.conf";
    try (InputStream input = requireNonNull(BuiltInCosts.class.getResourceAsStream(name), name)) {
      return Settings.resolve(
          CostKeys.ALL,
          SettingsFile.read(input, name, key -> true),
          problem -> {
            throw new IllegalStateException(problem);
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
