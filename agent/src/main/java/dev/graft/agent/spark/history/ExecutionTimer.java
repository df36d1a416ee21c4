package dev.graft.agent.spark.history;

import dev.graft.agent.spark.FailureClassifier;
import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.engine.Failure;
import dev.graft.engine.history.Run;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
public final class ExecutionTimer {

  /** They run their last stage after the execution has ended. So does PySpark's, with no name. */
  private static final List<String> LAZY_ACTIONS = Arrays.asList("rdd", "toLocalIterator");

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

  public void onSparkEvent(Object event) {
    if (event instanceof SparkListenerTaskEnd) {
      taskEnded((SparkListenerTaskEnd) event);
    } else if (event instanceof SparkListenerJobStart) {
      jobStarted((SparkListenerJobStart) event);
    } else if (event instanceof SparkListenerJobEnd) {
      jobEnded((SparkListenerJobEnd) event);
    }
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

  /** A run that succeeded without doing all of its work counts as cancelled. */
  synchronized Run ended(Run started, SparkListenerSQLExecutionEnd end) {
    countDriverTime();
    Optional<Failure> failure =
        ScalaReflection.optional(end.executionFailure()).flatMap(FailureClassifier::of);
    boolean isWhole =
        end.executionFailure().isEmpty()
            && !stages.values().stream().allMatch(BitSet::isEmpty)
            && ScalaReflection.optional(end.executionName())
                .filter(name -> !LAZY_ACTIONS.contains(name))
                .isPresent();
    return started.toBuilder()
        .millis(millis)
        .elapsedMillis((System.nanoTime() - startedAt) / 1e6)
        .outcome(
            failure.isPresent()
                ? Run.Outcome.FAILED
                : isWhole ? Run.Outcome.FINISHED : Run.Outcome.CANCELLED)
        .failure(failure)
        .build();
  }

  private void countDriverTime() {
    millis += runningJobs.isEmpty() ? (System.nanoTime() - aloneSince) / 1e6 : 0;
  }
}
