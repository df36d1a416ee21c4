package dev.graft.spark;

import dev.graft.config.Catalog;
import dev.graft.file.AgentFile;
import dev.graft.log.Log;
import dev.graft.settings.Entry;
import dev.graft.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.internal.SQLConf;
import scala.Tuple2;

/** A query's settings: the session beats Spark's start-up conf, which beats the agent's file. */
final class SparkSettings {
  private SparkSettings() {}

  static Settings of(Object session, SQLConf sessionConf) throws IOException {
    Map<String, String> startUp = new HashMap<>();
    for (Tuple2<String, String> pair :
        Scala.get(session, "sparkContext", SparkContext.class).conf().getAll()) {
      if (Catalog.owns(pair._1())) {
        startUp.put(pair._1(), pair._2());
      }
    }
    List<Entry> entries = new ArrayList<>();
    Map<String, String> inSession = sessionConf.settings();
    synchronized (inSession) {
      inSession.forEach(
          (key, value) -> {
            // A session starts as a copy of the start-up conf.
            if (Catalog.owns(key) && !value.equals(startUp.get(key))) {
              entries.add(Entry.inSession(key, value));
            }
          });
    }
    startUp.forEach((key, value) -> entries.add(Entry.atStartUp(key, value, "the start-up conf")));
    entries.addAll(AgentFile.entries());
    return Catalog.resolve(entries, Log::warnOnce);
  }
}
