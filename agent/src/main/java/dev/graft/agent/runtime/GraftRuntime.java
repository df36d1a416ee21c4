package dev.graft.agent.runtime;

import static java.util.Objects.requireNonNull;

import dev.graft.agent.spark.SparkSettings;
import dev.graft.agent.spark.engine.CometIntegration;
import dev.graft.agent.spark.gluten.GlutenIntegration;
import dev.graft.agent.support.AgentFile;
import dev.graft.agent.support.HookStatus;
import dev.graft.agent.support.Log;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Everything that Graft keeps for the life of the JVM. Woven code can reach it only through a
 * static, so this class holds the only one.
 *
 * <p>A feature is built when a hook first needs it, because building it loads Spark's classes. That
 * takes no lock: a hook may run while its thread holds a class loader's lock.
 */
public final class GraftRuntime {
  private static volatile @Nullable GraftRuntime instance;

  private final Log log;
  private final AgentFile agentFile;
  private final HookStatus lifecycleHooks;
  private final HookStatus cometHooks;
  private final HookStatus glutenHooks;
  private final AtomicReference<@Nullable CometIntegration> comet = new AtomicReference<>();
  private final AtomicReference<@Nullable GlutenIntegration> gluten = new AtomicReference<>();

  private GraftRuntime(
      Log log, HookStatus lifecycleHooks, HookStatus cometHooks, HookStatus glutenHooks) {
    this.log = log;
    this.agentFile = new AgentFile(log);
    this.lifecycleHooks = lifecycleHooks;
    this.cometHooks = cometHooks;
    this.glutenHooks = glutenHooks;
  }

  public static void start(
      Log log, HookStatus lifecycleHooks, HookStatus cometHooks, HookStatus glutenHooks) {
    instance = new GraftRuntime(log, lifecycleHooks, cometHooks, glutenHooks);
  }

  /** It is not started where the jar runs as a command line without being attached. */
  public static boolean isStarted() {
    return instance != null;
  }

  public static GraftRuntime get() {
    return requireNonNull(instance, "the agent is not attached");
  }

  public Log log() {
    return log;
  }

  public AgentFile agentFile() {
    return agentFile;
  }

  /** The choice of engine. */
  public CometIntegration comet() {
    if (comet.get() == null) {
      comet.compareAndSet(
          null,
          new CometIntegration(
              new SparkSettings(agentFile, log), Arrays.asList(cometHooks, lifecycleHooks), log));
    }
    return requireNonNull(comet.get());
  }

  /** The settings that reach Gluten's native code. */
  public GlutenIntegration gluten() {
    if (gluten.get() == null) {
      gluten.compareAndSet(
          null, new GlutenIntegration(new SparkSettings(agentFile, log), glutenHooks, log));
    }
    return requireNonNull(gluten.get());
  }

  /** Passes one of Spark's events to both features. */
  public void onSparkEvent(Object event) {
    CometIntegration planning = comet.get();
    if (planning != null) {
      planning.onSparkEvent(event);
    }
    gluten().onSparkEvent(event);
  }
}
