package dev.graft.spark.gluten;

import dev.graft.log.Log;
import org.jspecify.annotations.Nullable;

/** What advice calls. Null lets Gluten's own method run. No fault leaves this class. */
public final class NativeConf {
  /** Set while Graft answers, so that its own calls of the two methods reach the originals. */
  private static final ThreadLocal<Boolean> ANSWERING = ThreadLocal.withInitial(() -> false);

  /** Kept with Gluten's class, so that its loader can be collected. */
  private static final ClassValue<Installation> INSTALLATIONS =
      new ClassValue<Installation>() {
        @Override
        protected Installation computeValue(Class<?> config) {
          return new Installation(config);
        }
      };

  private NativeConf() {}

  public static @Nullable Object answer(Object config, String method, String backend, Object conf) {
    if (ANSWERING.get()) {
      return null;
    }
    ANSWERING.set(true);
    try {
      return INSTALLATIONS
          .get(config.getClass())
          .answer(config, method, backend, conf)
          .orElse(null);
    } catch (Throwable fault) {
      Log.fault("graft could not select Gluten's native settings, so Gluten does", fault);
      return null;
    } finally {
      ANSWERING.set(false);
    }
  }
}
