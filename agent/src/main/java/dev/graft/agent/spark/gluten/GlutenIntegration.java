package dev.graft.agent.spark.gluten;

import dev.graft.GraftConf;
import dev.graft.agent.spark.SparkSettings;
import dev.graft.agent.support.Accelerator;
import dev.graft.agent.support.HookStatus;
import dev.graft.agent.support.Log;
import dev.graft.agent.support.ThreadScope;
import dev.graft.config.Settings;
import dev.graft.gluten.Channel;
import dev.graft.gluten.GlutenBuild;
import dev.graft.gluten.GlutenKeys;
import java.io.IOException;
import java.util.function.Function;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/**
 * What the hooks in Gluten call. An answer of null lets Gluten's own method run. The hooks bring
 * the reader of Gluten's build, because it needs Byte Buddy.
 */
public final class GlutenIntegration {
  private final SparkSettings settings;
  private final HookStatus hooks;
  private final Log log;
  private final ExecutorConsistencyCheck consistency;

  /** Entered while Graft answers, so that its own calls of the two methods reach the originals. */
  private final ThreadScope<Boolean> runsStockCode = new ThreadScope<>();

  /** Kept with Gluten's class, so that its loader can be collected. */
  private final ClassValue<LoadedGluten> glutens =
      new ClassValue<LoadedGluten>() {
        @Override
        protected LoadedGluten computeValue(Class<?> config) {
          return new LoadedGluten(config, settings, consistency, log);
        }
      };

  private volatile boolean hasSeenQuery;

  public GlutenIntegration(SparkSettings settings, HookStatus hooks, Log log) {
    this.settings = settings;
    this.hooks = hooks;
    this.log = log.about(Log.Topic.GLUTEN);
    this.consistency = new ExecutorConsistencyCheck(this.log);
  }

  public @Nullable Object sessionConf(
      Object config, String backend, Object conf, Function<ClassLoader, GlutenBuild> builds) {
    return answer(config, Channel.SESSION, backend, conf, builds);
  }

  public @Nullable Object backendConf(
      Object config, String backend, Object conf, Function<ClassLoader, GlutenBuild> builds) {
    return answer(config, Channel.BACKEND, backend, conf, builds);
  }

  /** From now on, Gluten's methods are its own on this thread. */
  public void disableOnThisThread() {
    runsStockCode.enter(true);
  }

  public void onSparkEvent(Object event) {
    if (hooks.hasLoadedTarget()) {
      consistency.onSparkEvent(event);
    } else if (event instanceof SparkListenerApplicationEnd) {
      hasSeenQuery = false;
    } else if (!hasSeenQuery && event instanceof SparkListenerSQLExecutionStart) {
      hasSeenQuery = true;
      warnIfGlutenIsExpected();
    }
  }

  private @Nullable Object answer(
      Object config,
      Channel channel,
      String backend,
      Object conf,
      Function<ClassLoader, GlutenBuild> builds) {
    if (runsStockCode.value() != null) {
      return null;
    }
    ThreadScope<Boolean>.Frame scope = runsStockCode.enter(true);
    try {
      return glutens
          .get(config.getClass())
          .answer(config, channel, backend, conf, builds)
          .orElse(null);
    } catch (Throwable e) {
      log.exception("graft could not select Gluten's native settings, so Gluten does", e);
      return null;
    } finally {
      scope.leave();
    }
  }

  /** Gluten loads when the context starts, so by the first query it has loaded or never will. */
  private void warnIfGlutenIsExpected() {
    try {
      Settings startUp =
          GraftConf.resolve(settings.atStartUp(SparkSettings.owned(SparkEnv.get().conf())));
      if (startUp.get(GraftConf.ENABLED) && GlutenKeys.askForGluten(startUp)) {
        Accelerator.GLUTEN.reportOff(
            log,
            Accelerator.ABSENT,
            "declarations or corrections are set, but no Gluten has loaded");
      }
    } catch (IOException e) {
      // Planning the query has reported the unreadable file.
    }
  }
}
