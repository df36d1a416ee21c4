package dev.graft.agent.support;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Graft's threads. They never keep the JVM alive, and end when they have nothing to do. */
public final class DaemonThreads {
  private static final int MAX_WAITING = 1000;

  /** Short, because a thread holds the session and the class loader of the one that started it. */
  private static final int IDLE_SECONDS = 5;

  private DaemonThreads() {}

  public static ThreadPoolExecutor pool(String name, int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_SECONDS,
            SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING),
            work -> create(name, work));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public static Thread create(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }
}
