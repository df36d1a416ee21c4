package dev.graft.config;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads a settings file that a user has named. */
public final class LocalSettingsFile {
  /** A drive has one letter. */
  private static final Pattern ADDRESS = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]++:/.*");

  private LocalSettingsFile() {}

  /**
   * As {@link SettingsFile#read}.
   *
   * @throws IOException with the file's name and the cause
   */
  public static List<RawSetting> read(
      String path, Predicate<String> wanted, Consumer<String> warnings) throws IOException {
    String local = path.replaceFirst("^(file|local):/+", "/");
    if (ADDRESS.matcher(local).matches()) {
      throw new IOException(
          Urls.withoutSecrets(local) + ": it must be a local path, not an address");
    }
    File file = new File(local).getAbsoluteFile();
    // Opening a pipe would wait for ever.
    if (!file.isFile()) {
      throw new IOException(
          file + (file.exists() ? ": it is not a plain file" : ": there is no such file"));
    }
    if (!file.canRead()) {
      throw new IOException(file + ": this user may not read it");
    }
    try (InputStream input = new FileInputStream(file)) {
      return SettingsFile.read(input, file.toString(), wanted, warnings);
    } catch (IOException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }
}
