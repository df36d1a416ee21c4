package dev.graft.agent.store;

import dev.graft.agent.support.DaemonThreads;
import dev.graft.agent.support.GraftException;
import dev.graft.agent.support.Log;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** One thread, and a client of the directory that only it uses. */
final class StoreWorker {
  /** It may be done twice. */
  interface Work<T> {
    T applyTo(HistoryDirectory directory) throws IOException;
  }

  private final Executor thread = DaemonThreads.pool("graft-history", 1);
  private final Callable<HistoryDirectory> opener;
  private final Log log;
  private volatile @Nullable HistoryDirectory kept;

  private long failures;

  StoreWorker(Callable<HistoryDirectory> opener, Log log) {
    this.log = log;
    this.opener = opener;
  }

  <T> CompletableFuture<T> submit(Work<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      thread.execute(
          () -> {
            try {
              result.complete(attempt(work));
            } catch (Throwable e) {
              result.completeExceptionally(e);
            }
          });
    } catch (RejectedExecutionException e) {
      result.completeExceptionally(
          new GraftException("too many requests are waiting for the directory"));
    }
    return result;
  }

  void closeSoon() {
    if (kept != null) {
      thread.execute(this::close);
    }
  }

  private <T> T attempt(Work<T> work) throws Exception {
    HistoryDirectory directory = kept;
    if (directory != null) {
      try {
        return work.applyTo(directory);
      } catch (IOException | RuntimeException e) {
        // The job may have closed all of Hadoop's file systems, or set other keys since. A client
        // that stays open is replaced ever more rarely, so that few are left behind.
        if (!directory.canBeClosed() && Long.bitCount(++failures) > 1) {
          throw e;
        }
        close();
      }
    }
    directory = opener.call();
    kept = directory;
    return work.applyTo(directory);
  }

  private void close() {
    try (HistoryDirectory stale = kept) {
      kept = null;
    } catch (Throwable thrown) {
      log.exception("graft could not close its history", thrown);
    }
  }
}
