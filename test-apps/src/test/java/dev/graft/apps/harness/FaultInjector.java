package dev.graft.apps.harness;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes one of Graft's methods at a time fail, at every call and on every thread. */
public final class FaultInjector {
  /** The report of an exception, and the steps that leave a scope. None calls anything first. */
  private static final String LAST_RESORT =
      ".*\\.(AdviceExceptions\\.report|ThreadScope\\$Frame\\.leave|Preparation\\.end|ThreadScope\\$Frame\\.access.*)";

  private static final Set<String> REACHED = ConcurrentHashMap.newKeySet();
  private static final AtomicInteger TRIPS = new AtomicInteger();
  private static volatile String armed = "";
  private static volatile Runnable fault;
  private static int injected;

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

  private FaultInjector() {}

  public static void pass(String method) {
    if (!method.equals(armed)) {
      REACHED.add(method);
    } else {
      TRIPS.incrementAndGet();
      fault.run();
    }
  }

  /** The methods that the work reaches once its classes are initialised, of those that match. */
  public static List<String> reachedBy(Work work, String wanted) throws Exception {
    work.run();
    REACHED.clear();
    work.run();
    return REACHED.stream()
        .filter(method -> method.matches(wanted) && !method.matches(LAST_RESORT))
        .sorted()
        .toList();
  }

  public static void inject(String method, Runnable what, Work work) {
    TRIPS.set(0);
    fault = what;
    armed = method;
    try {
      work.run();
    } catch (Throwable escaped) {
      throw new AssertionError(what + " in " + method + " harmed the job", escaped);
    } finally {
      armed = "";
    }
    injected += Math.min(1, TRIPS.get());
  }

  /** How many injections have struck. */
  public static int injected() {
    return injected;
  }
}
