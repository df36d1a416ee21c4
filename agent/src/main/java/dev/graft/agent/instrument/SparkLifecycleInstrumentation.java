package dev.graft.agent.instrument;

import static java.util.Collections.singletonList;

import dev.graft.agent.runtime.GraftRuntime;
import java.util.List;
import net.bytebuddy.asm.Advice;

/**
 * Lets both features hear Spark's events as they are posted. A listener would hear of a query only
 * after it has begun, and misses events when its queue is full.
 */
public final class SparkLifecycleInstrumentation implements InstrumentationModule {
  @Override
  public List<String> targets() {
    return singletonList("org.apache.spark.scheduler.LiveListenerBus");
  }

  @Override
  public List<Hook> hooks(String target) {
    return singletonList(new Hook(PostAdvice.class, "void post(SparkListenerEvent)"));
  }

  static final class PostAdvice {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(0) Object event) {
      GraftRuntime.get().onSparkEvent(event);
    }
  }
}
