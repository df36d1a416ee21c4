package dev.graft.spark.gluten;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** The lines that are copied into the methods that {@code GlutenHooks} names. */
final class GlutenAdvices {
  private GlutenAdvices() {}

  static final class Answer {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class, suppress = Throwable.class)
    static @Nullable Object enter(
        @Advice.This Object config,
        @Advice.Origin("#m") String method,
        @Advice.Argument(0) String backend,
        @Advice.Argument(1) Object conf) {
      return NativeConf.answer(config, method, backend, conf);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Enter @Nullable Object answer,
        @Advice.Return(readOnly = false, typing = DYNAMIC) Object result) {
      result = answer == null ? result : answer;
    }

    private Answer() {}
  }
}
