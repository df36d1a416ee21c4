package dev.graft.agent.instrument;

import dev.graft.agent.runtime.GraftRuntime;

/** Where woven code sends an exception of its advice, before it goes on as stock code. */
public final class AdviceExceptions {
  private AdviceExceptions() {}

  public static void report(Throwable thrown) {
    try {
      GraftRuntime.get().log().exception("graft's hook failed, so stock code runs", thrown);
    } catch (Throwable another) {
      // With the stack or the heap used up, logging fails too.
    }
  }
}
