package dev.graft.agent.spark;

import java.util.Collections;
import java.util.Deque;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkException;
import org.apache.spark.scheduler.AllJobsCancelled$;
import org.apache.spark.scheduler.JobGroupCancelled;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/**
 * Makes a cancellation hold for a call in which Graft runs a query more than once. Spark cancels
 * only the jobs that are running, and between two runs there is none.
 */
public final class Cancellations {
  /** Which of a call's jobs Graft holds to a cancellation. */
  private enum Guard {
    NONE,
    EVERY_JOB,
    NEXT_JOB
  }

  /** The latest first. */
  private final Deque<Call> calls = new ConcurrentLinkedDeque<>();

  /** Begins a call that asks for a query's result. Calls nest. */
  public Call enter() {
    Call call = new Call();
    SparkSessions.activeContext().ifPresent(call::addLabelsOfThread);
    calls.addFirst(call);
    return call;
  }

  /** From now on, the current call starts no job once it has been cancelled. */
  public void beforeExtraRuns() {
    ofThisThread().findFirst().ifPresent(call -> call.guard = Guard.EVERY_JOB);
  }

  /**
   * The same, until a job has started. Then Spark takes over: a cancellation that comes during the
   * commit must not fail a write that is done.
   */
  public void beforeLastRun() {
    ofThisThread().findFirst().ifPresent(call -> call.guard = Guard.NEXT_JOB);
  }

  /** Whether the current call has been cancelled or interrupted since it began. */
  public boolean isCancelled() {
    return Thread.currentThread().isInterrupted()
        || ofThisThread().limit(1).anyMatch(call -> call.isCancelled);
  }

  /** What to throw in place of the next run, if a cancellation has come between two. */
  public Optional<Throwable> missed() {
    boolean isInterrupted = Thread.currentThread().isInterrupted();
    return ofThisThread()
            .anyMatch(call -> call.guard != Guard.NONE && (call.isCancelled || isInterrupted))
        ? Optional.of(
            new SparkException(
                "The query was cancelled between two of its runs", new CancellationException()))
        : Optional.empty();
  }

  /** Takes what is about to be posted to one of Spark's event loops. */
  public void onSchedulerEvent(Object event) {
    if (event instanceof JobGroupCancelled) {
      String group = ((JobGroupCancelled) event).groupId();
      calls.stream().filter(call -> call.groups.contains(group)).forEach(Call::cancel);
    } else if (ScalaReflection.className(event).equals("JobTagCancelled")) {
      // By name, because Spark 3.4 has no tags.
      String tag = ScalaReflection.get(event, "tagName", String.class);
      calls.stream().filter(call -> call.tags.contains(tag)).forEach(Call::cancel);
    } else if (event instanceof AllJobsCancelled$) {
      calls.forEach(Call::cancel);
    }
  }

  public void onSparkEvent(Object event) {
    if (event instanceof SparkListenerSQLExecutionStart) {
      String id = Long.toString(((SparkListenerSQLExecutionStart) event).executionId());
      Optional<SparkContext> context = SparkSessions.activeContext();
      ofThisThread()
          .forEach(
              call -> {
                call.executions.add(id);
                // The session's tags are set only inside an execution.
                context.ifPresent(call::addLabelsOfThread);
              });
    } else if (event instanceof SparkListenerJobStart) {
      SparkListenerJobStart job = (SparkListenerJobStart) event;
      calls.stream()
          .filter(call -> call.guard != Guard.NONE && call.hasStarted(job.properties()))
          .forEach(call -> call.onJobStart(job.jobId()));
    }
  }

  private Stream<Call> ofThisThread() {
    Thread current = Thread.currentThread();
    return calls.stream().filter(call -> call.thread.equals(current));
  }

  /** One call, with all the SQL executions that Spark and Graft start in it. */
  public final class Call {
    private final Thread thread = Thread.currentThread();
    private final Set<String> groups = ConcurrentHashMap.newKeySet();
    private final Set<String> tags = ConcurrentHashMap.newKeySet();
    private final Set<String> executions = ConcurrentHashMap.newKeySet();
    private volatile Guard guard = Guard.NONE;
    private volatile boolean isCancelled;

    private Call() {}

    public void leave() {
      calls.remove(this);
    }

    private void cancel() {
      isCancelled = true;
    }

    private void addLabelsOfThread(SparkContext context) {
      Optional.ofNullable(context.getLocalProperty(SparkContext$.MODULE$.SPARK_JOB_GROUP_ID()))
          .ifPresent(groups::add);
      Optional.ofNullable(context.getLocalProperty("spark.job.tags"))
          .ifPresent(all -> Collections.addAll(tags, all.split(",", -1)));
    }

    private void onJobStart(int id) {
      if (isCancelled) {
        // The scheduler gets this before any result of the job's tasks.
        SparkSessions.activeContext()
            .ifPresent(context -> context.cancelJob(id, "as its query was cancelled"));
      } else if (guard == Guard.NEXT_JOB) {
        guard = Guard.NONE;
      }
    }

    private boolean hasStarted(@Nullable Properties job) {
      return job != null
          && Stream.of(SQLExecution.EXECUTION_ID_KEY(), SQLExecution.EXECUTION_ROOT_ID_KEY())
              .anyMatch(key -> executions.contains(job.getProperty(key, "")));
    }
  }
}
