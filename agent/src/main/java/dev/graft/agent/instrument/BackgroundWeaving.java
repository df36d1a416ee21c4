package dev.graft.agent.instrument;

import dev.graft.agent.support.DaemonThreads;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Byte Buddy's first use takes up to a second, and a Spark driver takes longer than that to reach
 * the first target. So a daemon thread weaves ahead as soon as a JVM shows itself to be a driver.
 */
public final class BackgroundWeaving implements ClassFileTransformer {
  private final List<String> driverClasses =
      Arrays.asList(
          "org/apache/spark/deploy/SparkSubmit",
          "org/apache/spark/SparkContext",
          "org/apache/spark/sql/SparkSession");
  private final AtomicBoolean started = new AtomicBoolean();
  private final List<HookTransformer> transformers;

  /** Takes the transformers in the order in which Spark reaches their targets. */
  public BackgroundWeaving(HookTransformer... transformers) {
    this.transformers = Arrays.asList(transformers);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (loader != null
        && !started.get()
        && driverClasses.contains(internalName)
        && !started.getAndSet(true)) {
      DaemonThreads.create("graft-weaver", () -> weave(loader)).start();
    }
    return null;
  }

  private void weave(ClassLoader loader) {
    try {
      for (HookTransformer transformer : transformers) {
        transformer.weaveAhead(loader);
      }
    } catch (Throwable e) {
      // Each target is then woven as it loads, and that reports what is wrong with it.
    }
  }
}
