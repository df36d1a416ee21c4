package dev.graft.agent.spark.plan;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toList;

import dev.graft.agent.support.DaemonThreads;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.fs.FileStatus;

/** Looks into a scan's files while its query waits: several at a time, and not for long. */
public final class FileChecks {
  /** As many as Spark reads footers with. */
  private static final int THREADS = 8;

  private static final long DEADLINE_SECONDS = 10;

  /** Reads one file, on any thread. */
  public interface Check {
    boolean passes(FileStatus file) throws IOException;
  }

  private FileChecks() {}

  /**
   * A file that is late or unreadable does not pass. The query will report it, or skip it if it is
   * set to.
   */
  public static boolean allPass(List<FileStatus> files, Check check) {
    long deadline = System.nanoTime() + SECONDS.toNanos(DEADLINE_SECONDS);
    // New threads inherit the query's user and class loader.
    ThreadPoolExecutor pool = DaemonThreads.pool("graft-footers", THREADS);
    List<Future<Boolean>> results =
        files.stream().map(file -> pool.submit(() -> check.passes(file))).collect(toList());
    try {
      for (Future<Boolean> result : results) {
        if (!result.get(deadline - System.nanoTime(), NANOSECONDS)) {
          return false;
        }
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    } finally {
      // Late reads are not interrupted: Hadoop's connections are the job's too.
      pool.getQueue().clear();
      pool.shutdown();
    }
  }
}
