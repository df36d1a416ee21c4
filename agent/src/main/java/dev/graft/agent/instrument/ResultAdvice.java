package dev.graft.agent.instrument;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.graft.agent.runtime.GraftRuntime;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * The advice on the places where a query's result is asked for. Verification runs there. If the
 * query is cancelled or refused, Spark's method is skipped, and its caller gets the exception.
 */
final class ResultAdvice {
  private ResultAdvice() {}

  static final class Execution {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(0) Object query,
        @Advice.Argument(1) Object action,
        @Advice.Argument(value = 2, readOnly = false, typing = DYNAMIC) Object body) {
      body = GraftRuntime.get().comet().beforeExecution(query, action, body);
    }
  }

  static final class ToRdd {
    @Advice.OnMethodEnter(suppress = Throwable.class, skipOn = Advice.OnNonDefaultValue.class)
    static @Nullable Throwable enter(@Advice.This Object query) {
      return GraftRuntime.get().comet().beforeToRdd(query);
    }
  }

  static final class Cache {
    @Advice.OnMethodEnter(suppress = Throwable.class, skipOn = Advice.OnNonDefaultValue.class)
    static @Nullable Throwable enter(@Advice.Argument(1) Object query) {
      return GraftRuntime.get().comet().beforeCache(query);
    }
  }

  static final class Connect {
    @Advice.OnMethodEnter(suppress = Throwable.class, skipOn = Advice.OnNonDefaultValue.class)
    static @Nullable Throwable enter(@Advice.Argument(0) Object dataset) {
      return GraftRuntime.get().comet().beforeConnectResult(dataset);
    }
  }

  /** Follows each of the last three. */
  static final class Stop {
    @Advice.OnMethodExit(suppress = Throwable.class, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Throwable stop,
        @Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
      thrown = stop == null ? thrown : stop;
    }
  }
}
