package dev.graft.file;

import dev.graft.config.Catalog;
import dev.graft.settings.Entry;
import dev.graft.settings.SettingsFile;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The FILE of {@code -javaagent:graft.jar=FILE}. It is read once, when first needed. */
public final class AgentFile {
  private static @Nullable String path;
  private static @Nullable List<Entry> entries;
  private static @Nullable String problem;

  private AgentFile() {}

  public static synchronized void set(@Nullable String argument) {
    path = argument;
  }

  /**
   * Returns the entries under Graft's prefixes, or none if no file was given.
   *
   * @throws IOException with a message for the user, at every call, if the file could not be read
   */
  public static synchronized List<Entry> entries() throws IOException {
    if (entries == null && problem == null) {
      try {
        entries = path == null || path.isEmpty() ? Collections.emptyList() : read(path);
      } catch (IOException e) {
        problem = e.getMessage();
      }
    }
    if (entries == null) {
      throw new IOException(problem);
    }
    return entries;
  }

  private static List<Entry> read(String path) throws IOException {
    if (path.contains("://")) {
      throw new IOException("the settings file must be a local path, not an address");
    }
    String name = new File(path).getAbsolutePath();
    try (InputStream input = new FileInputStream(name)) {
      return SettingsFile.read(input, name, Catalog::owns);
    } catch (FileNotFoundException e) {
      // Its message is the path and the system's reason.
      throw new IOException("cannot read the settings file " + e.getMessage(), e);
    } catch (IOException e) {
      throw new IOException("cannot read the settings file " + name + ": " + e.getMessage(), e);
    }
  }
}
