package dev.graft.weave;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** Reads a target's version from its build file, without loading any of its classes. */
public final class Versions {
  private static final String UNKNOWN = "unknown";

  private Versions() {}

  public static String read(ClassLoader loader, String resource, String property) {
    try (InputStream input = loader.getResourceAsStream(resource)) {
      Properties build = new Properties();
      if (input != null) {
        build.load(input);
      }
      return build.getProperty(property, UNKNOWN).trim();
    } catch (IOException e) {
      return UNKNOWN;
    }
  }
}
