package dev.graft.agent.spark.engine;

import dev.graft.GraftConf;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.spark.sql.internal.SQLConf;

/** A comparison that must come before a query runs. It holds nothing that keeps the query alive. */
final class PendingVerification {
  final QueryFingerprint query;
  final int settings;
  final Consumer<QueryHistory> save;

  /** Whether the query has differed before, so that only agreeing rows may clear it. */
  final boolean hasDiffered;

  PendingVerification(
      QueryFingerprint query, int settings, Consumer<QueryHistory> save, boolean hasDiffered) {
    this.hasDiffered = hasDiffered;
    this.query = query;
    this.settings = settings;
    this.save = save;
  }

  /** A checksum of the session's settings on which the engines' answers turn. */
  static int settingsOf(SQLConf conf) {
    Map<String, String> settings = new TreeMap<>();
    synchronized (conf.settings()) {
      settings.putAll(conf.settings());
    }
    settings
        .keySet()
        .removeIf(
            key ->
                !(key.startsWith("spark.comet.")
                        || key.startsWith("spark.sql.legacy.")
                        || key.endsWith("RebaseModeInRead"))
                    || GraftConf.owns(key)
                    || key.contains(".explain"));
    return (settings + conf.sessionLocalTimeZone() + conf.ansiEnabled()).hashCode();
  }
}
