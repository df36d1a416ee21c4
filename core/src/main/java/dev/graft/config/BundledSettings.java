package dev.graft.config;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads the settings files in Graft's own jar, where any problem is a bug. */
public final class BundledSettings {
  private BundledSettings() {}

  public static List<RawSetting> entries(Class<?> neighbour, String name) {
    try (InputStream input = requireNonNull(neighbour.getResourceAsStream(name), name)) {
      return SettingsFile.read(input, name, key -> true, BundledSettings::fail);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void fail(String problem) {
    throw new IllegalStateException(problem);
  }
}
