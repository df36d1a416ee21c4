package dev.graft.agent.spark;

import dev.graft.GraftConf;
import dev.graft.agent.support.AgentFile;
import dev.graft.agent.support.Log;
import dev.graft.config.RawSetting;
import dev.graft.config.SettingProblem;
import dev.graft.config.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.WeakHashMap;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.internal.SQLConf;
import scala.Tuple2;

/** Graft's settings: the session beats Spark's start-up conf, which beats the agent's file. */
public final class SparkSettings {
  private final AgentFile file;
  private final Log log;

  /** Copying a whole conf is slow, and a context's does not change. */
  private final Map<SparkConf, Map<String, String>> startUpConfs =
      Collections.synchronizedMap(new WeakHashMap<>());

  public SparkSettings(AgentFile file, Log log) {
    this.file = file;
    this.log = log;
  }

  /** The keys of a conf that are meant for Graft. */
  public static Map<String, String> owned(SparkConf conf) {
    Map<String, String> owned = new TreeMap<>();
    for (Tuple2<String, String> pair : conf.getAll()) {
      if (GraftConf.owns(pair._1())) {
        owned.put(pair._1(), pair._2());
      }
    }
    return owned;
  }

  /** The settings of a session. The caller reports their problems. */
  public Settings inSession(SparkConf startUpConf, SQLConf sessionConf) throws IOException {
    Map<String, String> startUp = startUpConfs.computeIfAbsent(startUpConf, SparkSettings::owned);
    List<RawSetting> entries = new ArrayList<>();
    Map<String, String> inSession = sessionConf.settings();
    synchronized (inSession) {
      inSession.forEach(
          (key, value) -> {
            // A session starts as a copy of the start-up conf.
            if (GraftConf.owns(key) && !value.equals(startUp.get(key))) {
              entries.add(RawSetting.inSession(key, value));
            }
          });
    }
    entries.addAll(atStartUp(startUp));
    return GraftConf.resolve(entries);
  }

  /** The start-up conf, then the agent's file. */
  public List<RawSetting> atStartUp(Map<String, String> conf) throws IOException {
    List<RawSetting> entries = new ArrayList<>();
    conf.forEach(
        (key, value) -> entries.add(RawSetting.atStartUp(key, value, "the start-up conf")));
    entries.addAll(
        file.entries(
            Optional.ofNullable(SparkEnv.get())
                .flatMap(running -> ScalaReflection.optional(running.driverTmpDir()))));
    return entries;
  }

  /** Warns of each setting that is ignored, except the one that a status line will name. */
  public void reportProblems(Settings settings, Optional<SettingProblem> inStatusLine) {
    for (SettingProblem problem : settings.problems()) {
      if (!inStatusLine.equals(Optional.of(problem))) {
        log.about(problem.isUnknownKey() ? Log.Topic.UNKNOWN_KEYS : Log.Topic.SETTINGS)
            .warnOnce(problem.warning());
      }
    }
  }
}
