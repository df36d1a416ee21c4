package dev.graft.apps.harness;

import java.lang.StackWalker.StackFrame;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Makes one of Graft's methods at a time fail, at every call and on every thread. */
public final class FaultInjector {
  /** The report of an exception, and the steps that leave a scope. None calls anything first. */
  private static final String LAST_RESORT =
      ".*\\.(AdviceExceptions\\.report|ThreadScope\\$Frame\\.leave|Preparation\\.end|ThreadScope\\$Frame\\.access.*)";

  private static final Set<Call> REACHED = Collections.synchronizedSet(new LinkedHashSet<>());
  private static final Set<String> STRUCK = new ConcurrentSkipListSet<>();
  private static volatile boolean recording;
  private static volatile String armed = "";
  private static volatile Runnable fault;

  /** What can go wrong. */
  public enum Fault implements Runnable {
    EXCEPTION,
    LINKAGE_ERROR,
    STACK_OVERFLOW;

    @Override
    public void run() {
      switch (this) {
        case EXCEPTION -> throw new IllegalStateException("injected");
        case LINKAGE_ERROR -> throw new NoSuchMethodError("injected");
        case STACK_OVERFLOW -> throw new StackOverflowError();
      }
    }
  }

  /** A job's work, and the checks on it. */
  public interface Work {
    void run() throws Exception;
  }

  /** A method of Graft's and the class that called it, by their full names. */
  public record Call(String method, String caller) {
    public String type() {
      return method.substring(0, method.lastIndexOf('.'));
    }

    public String packageName() {
      return type().substring(0, type().lastIndexOf('.'));
    }
  }

  private FaultInjector() {}

  public static void pass(String method) {
    if (recording) {
      String caller =
          StackWalker.getInstance()
              .walk(frames -> frames.skip(2).map(StackFrame::getClassName).findFirst().orElse(""));
      REACHED.add(new Call(method, caller));
    } else if (method.equals(armed)) {
      STRUCK.add(method);
      fault.run();
    }
  }

  /** The calls that the work makes once its classes are initialised, in their order. */
  public static List<Call> reachedBy(Work work) throws Exception {
    work.run();
    REACHED.clear();
    recording = true;
    work.run();
    recording = false;
    return List.copyOf(REACHED).stream()
        .filter(call -> !call.method().matches(LAST_RESORT))
        .toList();
  }

  public static void inject(String method, Runnable what, Work work) {

    fault = what;
    armed = method;
    try {
      work.run();
    } catch (Throwable escaped) {
      throw new AssertionError(what + " in " + method + " harmed the job", escaped);
    } finally {
      armed = "";
    }
  }

  /** The methods in which a fault has struck. */
  public static List<String> struck() {
    return List.copyOf(STRUCK);
  }
}
