package dev.graft.agent;

import dev.graft.agent.instrument.BackgroundWeaving;
import dev.graft.agent.instrument.CometInstrumentation;
import dev.graft.agent.instrument.GlutenInstrumentation;
import dev.graft.agent.instrument.HookTransformer;
import dev.graft.agent.instrument.SparkLifecycleInstrumentation;
import dev.graft.agent.runtime.GraftRuntime;
import dev.graft.agent.support.Log;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/**
 * Runs before the application, so it must never throw (the JVM would abort), start logging (Spark
 * has yet to configure it) or take time (most JVMs never load a target). It only registers
 * transformers that compare class names. Nothing on its path uses a lambda, because the first one
 * in a JVM costs tens of milliseconds.
 */
public final class GraftAgent {
  private GraftAgent() {}

  /** Starts Graft with an optional settings file. The agent may be given twice. */
  @SuppressWarnings("SystemOut") // No logger exists yet.
  public static synchronized void premain(@Nullable String file, Instrumentation instrumentation) {
    try {
      if (!GraftRuntime.isStarted()) {
        start(instrumentation);
      }
      GraftRuntime.get().agentFile().name(file);
    } catch (Throwable e) {
      System.err.println("graft mode=off: the agent could not start: " + e);
    }
  }

  private static void start(Instrumentation instrumentation) {
    Log log = new Log();
    HookTransformer lifecycle = new HookTransformer(new SparkLifecycleInstrumentation(), log);
    HookTransformer comet = new HookTransformer(new CometInstrumentation(log), log);
    HookTransformer gluten = new HookTransformer(new GlutenInstrumentation(log), log);
    GraftRuntime.start(log, lifecycle, comet, gluten);
    instrumentation.addTransformer(gluten);
    if (!isExecutor()) {
      instrumentation.addTransformer(lifecycle);
      instrumentation.addTransformer(comet);
      instrumentation.addTransformer(new BackgroundWeaving(lifecycle, comet));
    }
  }

  /** An executor plans no query, so it needs Byte Buddy only if it loads Gluten. */
  private static boolean isExecutor() {
    String command = System.getProperty("sun.java.command", "") + ' ';
    return command.substring(0, command.indexOf(' ')).endsWith("ExecutorBackend");
  }
}
