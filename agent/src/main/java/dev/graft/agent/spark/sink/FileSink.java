package dev.graft.agent.spark.sink;

import static java.util.Collections.emptyList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkSessions;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.agent.support.GraftException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.SQLHadoopMapReduceCommitProtocol;
import org.jspecify.annotations.Nullable;

/** A directory that is written through Hadoop's commit protocol. */
final class FileSink implements Sink {
  /** With algorithm 1, these keep a task's files under _temporary until the job commits. */
  private static final List<String> KNOWN_COMMITTERS =
      Arrays.asList(
          "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter",
          "org.apache.parquet.hadoop.ParquetOutputCommitter");

  private static final String PENDING = FileOutputCommitter.PENDING_DIR_NAME;
  private static final String ALGORITHM = "mapreduce.fileoutputcommitter.algorithm.version";

  private final QueryExecution query;
  private final SparkPlan executed;
  private final @Nullable Job written;

  /** Takes the query's job, or null if it failed before it had set one up. */
  FileSink(QueryExecution query, SparkPlan executed, @Nullable Job written) {
    this.query = query;
    this.executed = executed;
    this.written = written;
  }

  @Override
  public Optional<String> reasonNotToRetry() {
    // Only Spark's own command and protocol are sure to tell the hooks how far they have come.
    if (!(((DataWritingCommandExec) query.sparkPlan()).cmd()
            instanceof InsertIntoHadoopFsRelationCommand)
        || !query
            .sparkPlan()
            .conf()
            .fileCommitProtocolClass()
            .equals(SQLHadoopMapReduceCommitProtocol.class.getName())
        || PlanNodes.operators(executed).stream()
            .anyMatch(
                each ->
                    PlanNodes.isComet(each) && ScalaReflection.className(each).contains("Write"))) {
      return Optional.of("it does not write through Spark's own file commit protocol");
    }
    if (OwnInput.mayBeOverwritten(query.optimizedPlan(), SparkSessions.stateOf(query))) {
      return Optional.of("it may have deleted its own input");
    }
    return written == null || hidesTaskOutput(written)
        ? Optional.empty()
        : Optional.of("its committer may have made the files of some tasks visible");
  }

  /**
   * Spark has aborted the job, and its tasks have ended. All jobs that write to a directory share
   * its {@code _temporary}, and commit whatever they find there. So it must be gone, and a second
   * abort would delete the files of others.
   */
  @Override
  public void cleanUp(boolean hasRunningTasks) throws IOException {
    if (written != null && hasRunningTasks) {
      throw new GraftException("its tasks were still writing");
    }
    InsertIntoHadoopFsRelationCommand command = command();
    if (command.dynamicPartitionOverwrite()) {
      if (written != null) {
        // It has a staging directory of its own, where a task may have written as it was killed.
        written.protocol.abortJob(written.context);
      }
      return;
    }
    Path target = command.outputPath();
    FileSystem files =
        target.getFileSystem(
            SparkSessions.stateOf(query).newHadoopConfWithOptions(command.options()));
    if (written != null) {
      removeLateOutput(written, files, target);
    }
    if (files.exists(new Path(target, PENDING))) {
      throw new GraftException(
          "its target still has " + PENDING + ", with its own files or those of another job");
    }
    // In these modes, Spark sets a job up only if the directory did not exist.
    if (written != null
        && (command.mode() == SaveMode.ErrorIfExists || command.mode() == SaveMode.Ignore)
        && !removeIfEmpty(files, target)
        && files.exists(target)) {
      throw new GraftException("the directory that it created cannot be removed");
    }
  }

  /** Removes what this job's tasks wrote as it was aborted, and the directories that they made. */
  private static void removeLateOutput(Job job, FileSystem files, Path target) throws IOException {
    // Each file's name holds the job's id, as that of its staging directory does.
    String id =
        ScalaReflection.get(job.protocol, "stagingDir", Path.class)
            .getName()
            .replace(".spark-staging-", "");
    Path committed = FileOutputCommitter.getJobAttemptPath(job.context, target);
    Path running = new Path(committed, PENDING);
    // Without a trace of a task, it may be another job that has only just begun.
    boolean hasTraceOfTask = files.exists(running);
    for (Path tasks : Arrays.asList(running, committed)) {
      for (FileStatus task : files.exists(tasks) ? files.listStatus(tasks) : new FileStatus[0]) {
        List<String> names =
            task.getPath().getName().equals(PENDING) ? emptyList() : fileNames(files, task);
        if (!names.isEmpty() && names.stream().allMatch(name -> name.contains(id))) {
          files.delete(task.getPath(), true);
          hasTraceOfTask = true;
        }
      }
    }
    if (hasTraceOfTask) {
      removeIfEmpty(files, running);
      removeIfEmpty(files, committed);
      removeIfEmpty(files, committed.getParent());
    }
  }

  private static List<String> fileNames(FileSystem files, FileStatus root) throws IOException {
    List<String> names = new ArrayList<>();
    if (root.isFile()) {
      names.add(root.getPath().getName());
    } else {
      for (FileStatus each : files.listStatus(root.getPath())) {
        names.addAll(fileNames(files, each));
      }
    }
    return names;
  }

  private static boolean removeIfEmpty(FileSystem files, Path directory) throws IOException {
    return files.exists(directory)
        && files.listStatus(directory).length == 0
        && files.delete(directory, false);
  }

  /** A dynamic partition overwrite commits its tasks to a staging directory. */
  private boolean hidesTaskOutput(Job job) {
    return KNOWN_COMMITTERS.contains(job.committer)
        && (job.context.getConfiguration().getInt(ALGORITHM, 2) == 1
            || command().dynamicPartitionOverwrite());
  }

  private InsertIntoHadoopFsRelationCommand command() {
    return (InsertIntoHadoopFsRelationCommand) ((DataWritingCommandExec) query.sparkPlan()).cmd();
  }

  /** The Hadoop job that an attempt has set up. */
  static final class Job {
    final FileCommitProtocol protocol;
    final JobContext context;
    final String committer;

    Job(FileCommitProtocol protocol, JobContext context, @Nullable Object committer) {
      this.protocol = protocol;
      this.context = context;
      this.committer = committer == null ? "" : committer.getClass().getName();
    }
  }
}
