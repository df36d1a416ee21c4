package dev.graft.agent.spark.history;

import dev.graft.agent.spark.SparkMethod;
import dev.graft.engine.history.Run;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/**
 * Measures one execution: the time of its tasks, plus the time that the driver works alone. Waiting
 * for a free core is in neither, and CPU time would miss Comet's native threads.
 */
final class ExecutionTimer {

  private final String executionId;

  /** For each stage, the partitions that are counted. */
  private final Map<Integer, BitSet> stages = new HashMap<>();

  private final Set<Integer> runningJobs = new HashSet<>();

  private final long startedAt = System.nanoTime();
  private long aloneSince = startedAt;
  private double millis;
  private boolean hasFailedTasks;

  ExecutionTimer(long executionId) {
    this.executionId = Long.toString(executionId);
  }

  synchronized void jobStarted(SparkListenerJobStart job) {
    if (job.properties() != null
        && executionId.equals(job.properties().getProperty(SQLExecution.EXECUTION_ID_KEY()))) {
      countDriverTime();
      runningJobs.add(job.jobId());
      SparkMethod.STAGE_IDS
          .list(job, Integer.class)
          .forEach(id -> stages.putIfAbsent(id, new BitSet()));
    }
  }

  synchronized void jobEnded(SparkListenerJobEnd job) {
    if (runningJobs.remove(job.jobId())) {
      aloneSince = System.nanoTime();
    }
  }

  /** A partition counts once, however often it is lost with an executor or run on speculation. */
  synchronized void taskEnded(SparkListenerTaskEnd task) {
    BitSet counted = stages.get(task.stageId());
    int partition = task.taskInfo().partitionId();
    hasFailedTasks |= counted != null && task.taskInfo().failed();
    if (counted == null || !task.taskInfo().successful() || counted.get(partition)) {
      return;
    }
    counted.set(partition);
    millis += task.taskInfo().duration();
  }

  synchronized boolean hasFailedTasks() {
    return hasFailedTasks;
  }

  synchronized Run ended(Run started, SparkListenerSQLExecutionEnd end) {
    countDriverTime();
    boolean ranTasks = !stages.values().stream().allMatch(BitSet::isEmpty);
    Run measured =
        started.toBuilder()
            .millis(millis)
            .elapsedMillis((System.nanoTime() - startedAt) / 1e6)
            .build();
    return RunOutcomes.of(measured, end, ranTasks);
  }

  private void countDriverTime() {
    millis += runningJobs.isEmpty() ? (System.nanoTime() - aloneSince) / 1e6 : 0;
  }
}
