package dev.graft.agent.spark.history;

import dev.graft.agent.store.HistoryDirectory;
import dev.graft.agent.store.HistoryStore;
import dev.graft.agent.store.StoreWarmUp;
import dev.graft.agent.support.Log;
import dev.graft.api.Engine;
import dev.graft.config.Settings;
import dev.graft.engine.history.HistoryKeys;
import dev.graft.engine.history.QueryFingerprint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.SparkContext;

/** What one {@code SparkContext} knows of its queries. */
public final class ApplicationHistory {
  private static final int MAX_WARM_QUERIES = 100_000;

  public final SparkContext context;
  public final HistoryStore store;

  /** The queries that have finished, each with its engine. */
  private final Set<String> warm = ConcurrentHashMap.newKeySet();

  public ApplicationHistory(SparkContext context, Settings settings, Log log) {
    this.context = context;
    Log own = log.about(Log.Topic.HISTORY);
    store =
        new HistoryStore(
            settings.find(HistoryKeys.DIRECTORY).map(path -> opener(path, context, own)),
            settings.get(HistoryKeys.DEADLINE),
            own);
    if (store.hasDirectory()) {
      // This uses the time for which Spark and Comet prepare the first query.
      StoreWarmUp.start(own);
    }
  }

  /** Spark compiles code for each query, so a run on one engine does not warm the other up. */
  boolean isCold(QueryFingerprint query, Engine engine) {
    return !warm.contains(query + " " + engine);
  }

  void markWarm(QueryFingerprint query, Engine engine) {
    if (warm.size() >= MAX_WARM_QUERIES) {
      warm.clear();
    }
    warm.add(query + " " + engine);
  }

  private static Callable<HistoryDirectory> opener(String path, SparkContext context, Log log) {
    Consumer<String> warnings =
        warning -> {
          // A look-up often meets its own query's last save.
          if (!warning.endsWith(HistoryDirectory.BEING_WRITTEN)) {
            // Once for each reason, because there is no end to the names of files.
            log.warnOnce(warning.substring(warning.lastIndexOf(": ")), warning);
          }
        };
    PrivilegedExceptionAction<HistoryDirectory> open =
        () -> HistoryDirectory.open(path, context.hadoopConfiguration(), warnings);
    UserGroupInformation owner = ownerOf(context);
    return () -> owner.doAs(open);
  }

  /** Not the user whom a Thrift server happens to be serving. */
  private static UserGroupInformation ownerOf(SparkContext context) {
    try {
      UserGroupInformation user = UserGroupInformation.getCurrentUser();
      return user.getShortUserName().equals(context.sparkUser())
          ? user
          : UserGroupInformation.getLoginUser();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
