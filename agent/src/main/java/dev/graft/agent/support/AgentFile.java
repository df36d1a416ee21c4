package dev.graft.agent.support;

import dev.graft.GraftConf;
import dev.graft.config.LocalSettingsFile;
import dev.graft.config.RawSetting;
import dev.graft.config.Urls;
import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The FILE of {@code -javaagent:graft.jar=FILE}. It is read once, when first needed, by when Spark
 * has fetched its {@code --files}.
 */
public final class AgentFile {
  private final Log log;
  private @Nullable String path;
  private @Nullable String second;
  private @Nullable List<RawSetting> entries;
  private @Nullable String problem;

  public AgentFile(Log log) {
    this.log = log.about(Log.Topic.SETTINGS);
  }

  /** Of two files, the first counts. */
  public synchronized void name(@Nullable String file) {
    if (file != null && !file.isEmpty() && !file.equals(path)) {
      if (path == null) {
        path = file;
      } else {
        second = file;
      }
    }
  }

  /**
   * Returns the entries under Graft's prefixes, or none if no file was given.
   *
   * @param fetched where Spark has put its {@code --files}, unless that is the working directory
   * @throws IOException with a message for the user, at every call, if the file could not be read
   */
  public synchronized List<RawSetting> entries(Optional<String> fetched) throws IOException {
    if (entries == null && problem == null) {
      if (second != null) {
        log.warnOnce(
            Urls.withoutSecrets(
                "graft ignores the file " + second + ": the agent was first given " + path));
      }
      try {
        entries =
            path == null
                ? Collections.emptyList()
                : LocalSettingsFile.read(locate(path, fetched), GraftConf::owns, log::warnOnce);
      } catch (IOException e) {
        problem = "cannot read the settings file " + e.getMessage();
      }
    }
    if (entries == null) {
      throw new IOException(problem);
    }
    return entries;
  }

  private static String locate(String path, Optional<String> fetched) {
    return fetched
        .map(directory -> new File(directory, path))
        .filter(sent -> sent.exists() && !new File(path).exists())
        .map(File::getPath)
        .orElse(path);
  }
}
