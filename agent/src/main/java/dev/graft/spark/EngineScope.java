package dev.graft.spark;

import dev.graft.api.Engine;
import org.jspecify.annotations.Nullable;

/**
 * Tells Comet's rules, which get no query as an argument, the engine of the query that this thread
 * is planning. Scopes nest, because planning or running one query may start another.
 */
public final class EngineScope {
  private static final ThreadLocal<@Nullable EngineScope> CURRENT = new ThreadLocal<>();

  private final Engine engine;
  private final @Nullable EngineScope outer;

  private EngineScope(Engine engine, @Nullable EngineScope outer) {
    this.engine = engine;
    this.outer = outer;
  }

  static EngineScope enter(Engine engine) {
    EngineScope scope = new EngineScope(engine, CURRENT.get());
    CURRENT.set(scope);
    return scope;
  }

  public static void leave(@Nullable EngineScope scope) {
    if (scope == null) {
      return;
    }
    if (scope.outer == null) {
      CURRENT.remove();
    } else {
      CURRENT.set(scope.outer);
    }
  }

  public static boolean isPlainSpark() {
    EngineScope scope = CURRENT.get();
    return scope != null && scope.engine == Engine.SPARK;
  }
}
