package dev.graft.agent.spark.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.engine.DecisionBasis;
import dev.graft.engine.history.Run;
import java.util.List;
import java.util.Properties;
import org.apache.spark.TaskState;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.scheduler.TaskLocality;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.junit.jupiter.api.Test;
import scala.Enumeration;
import scala.Option;
import scala.collection.JavaConverters;

class ExecutionTimerTest {
  private static final long HOUR = 3_600_000;
  private static final int STAGE = 7;

  private final ExecutionTimer timer = new ExecutionTimer(1);

  @Test
  void aPartitionCountsOnceHoweverOftenItRuns() {
    startJob("1");
    endTask(0, TaskState.FAILED());
    endTask(0, TaskState.FINISHED());
    endTask(0, TaskState.FINISHED());
    endTask(1, TaskState.FINISHED());

    assertThat(end().outcome()).isEqualTo(Run.Outcome.FINISHED);
    assertThat(Math.round(end().millis() / HOUR)).isEqualTo(2);
  }

  @Test
  void theTasksOfAnotherQueryTeachNothing() {
    startJob("2");
    endTask(0, TaskState.FINISHED());

    assertThat(end().outcome()).isEqualTo(Run.Outcome.CANCELLED);
    assertThat(end().millis()).isLessThan(HOUR);
  }

  private void startJob(String execution) {
    Properties properties = new Properties();
    properties.setProperty(SQLExecution.EXECUTION_ID_KEY(), execution);
    StageInfo stage =
        new StageInfo(STAGE, 0, "", 2, null, null, "", null, null, Option.empty(), 0, false, 0);
    timer.jobStarted(
        new SparkListenerJobStart(0, 0, JavaConverters.asScalaBuffer(List.of(stage)), properties));
  }

  private void endTask(int partition, Enumeration.Value state) {
    TaskInfo task =
        new TaskInfo(0, partition, 0, partition, 0, "1", "host", TaskLocality.ANY(), false);
    task.markFinished(state, state.equals(TaskState.FINISHED()) ? HOUR : 5 * HOUR);
    timer.taskEnded(new SparkListenerTaskEnd(STAGE, 0, "", null, task, null, null));
  }

  private Run end() {
    SparkListenerSQLExecutionEnd event = new SparkListenerSQLExecutionEnd(1, 0, Option.empty());
    event.executionName_$eq(Option.apply("collect"));
    return timer.ended(
        Run.builder()
            .id("run")
            .startedAt(0)
            .candidate("comet")
            .basis(DecisionBasis.ESTIMATE)
            .estimate(1)
            .threshold(1)
            .inputBytes(0)
            .build(),
        event);
  }
}
