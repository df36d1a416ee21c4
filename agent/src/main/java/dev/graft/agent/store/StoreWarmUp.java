package dev.graft.agent.store;

import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;

import dev.graft.agent.support.DaemonThreads;
import dev.graft.agent.support.Log;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.cardinality.MeasuredSize;
import dev.graft.engine.cardinality.MeasuredSizes;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;

/**
 * Most of a JVM's first look-up goes on loading classes. This loads them in the background, by
 * writing and reading a history in memory.
 */
public final class StoreWarmUp {
  private static final String FAILED = "graft could not prepare to read its history";

  private StoreWarmUp() {}

  public static void start(Log log) {
    try {
      DaemonThreads.create("graft-history", () -> run(log)).start();
    } catch (OutOfMemoryError e) {
      // The JVM can start no more threads, and the query must still be decided.
      log.exception(FAILED, e);
    }
  }

  private static void run(Log log) {
    try {
      Run run =
          Run.builder()
              .id("")
              .startedAt(0)
              .candidate("comet")
              .basis(DecisionBasis.ESTIMATE)
              .estimate(1)
              .threshold(1)
              .inputBytes(0)
              .sizes(MeasuredSizes.of(singletonMap("", MeasuredSize.of(0, 0, 0)), 0))
              .build();
      QueryHistory history =
          QueryHistory.empty(QueryFingerprint.of(0, 0)).withRuns(singletonList(run));
      HistoryJson.read(history.query(), HistoryJson.write(history));
    } catch (Throwable e) {
      log.exception(FAILED, e);
    }
  }
}
