package dev.graft.agent.spark.retry;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.agent.support.GraftException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.SQLHadoopMapReduceCommitProtocol;
import org.jspecify.annotations.Nullable;

/** The Hadoop job that an attempt has set up to write files. */
final class FileWriteJob {
  /** With algorithm 1, these keep a task's files under _temporary until the job commits. */
  private static final List<String> KNOWN_COMMITTERS =
      Arrays.asList(
          "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter",
          "org.apache.parquet.hadoop.ParquetOutputCommitter");

  private static final String ALGORITHM = "mapreduce.fileoutputcommitter.algorithm.version";

  private final FileCommitProtocol protocol;
  private final JobContext job;
  private final String committer;

  FileWriteJob(FileCommitProtocol protocol, JobContext job, String committer) {
    this.protocol = protocol;
    this.job = job;
    this.committer = committer;
  }

  /** Takes the query's job, or null if it failed before it had set one up. */
  static Optional<String> reasonNotToRetry(
      QueryExecution query, SparkPlan executed, @Nullable FileWriteJob written) {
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
    if (overwritesItsInput(query)) {
      return Optional.of("it may have deleted its own input");
    }
    return written == null || written.hidesTaskOutput(command(query))
        ? Optional.empty()
        : Optional.of("its committer may have made the files of some tasks visible");
  }

  /** Spark has aborted the job, but a task that was being killed may have written since. */
  void cleanUp(QueryExecution query) throws IOException {
    protocol.abortJob(job);
    InsertIntoHadoopFsRelationCommand command = command(query);
    // In these modes, Spark sets a job up only if the directory did not exist.
    if (command.mode() == SaveMode.ErrorIfExists || command.mode() == SaveMode.Ignore) {
      Path directory = command.outputPath();
      FileSystem files = directory.getFileSystem(job.getConfiguration());
      if (!files.delete(directory, false) && files.exists(directory)) {
        throw new GraftException("the directory that it created cannot be removed");
      }
    }
  }

  /** It works once if a shuffle has read the input before the write deletes it. */
  private static boolean overwritesItsInput(QueryExecution query) {
    InsertIntoHadoopFsRelationCommand command = command(query);
    String output = directoryOf(command.outputPath());
    return command.mode() == SaveMode.Overwrite
        && !command.dynamicPartitionOverwrite()
        && PlanNodes.operators(query.executedPlan()).stream()
            .map(PlanNodes::original)
            .filter(FileSourceScanExec.class::isInstance)
            .flatMap(
                scan ->
                    SparkMethod.ROOT_PATHS
                        .list(((FileSourceScanExec) scan).relation().location(), Path.class)
                        .stream())
            .map(FileWriteJob::directoryOf)
            .anyMatch(input -> input.startsWith(output) || output.startsWith(input));
  }

  private static String directoryOf(Path path) {
    return path.toUri().getPath() + "/";
  }

  /** A dynamic partition overwrite commits its tasks to a staging directory. */
  private boolean hidesTaskOutput(InsertIntoHadoopFsRelationCommand command) {
    return KNOWN_COMMITTERS.contains(committer)
        && (job.getConfiguration().getInt(ALGORITHM, 2) == 1
            || command.dynamicPartitionOverwrite());
  }

  private static InsertIntoHadoopFsRelationCommand command(QueryExecution query) {
    return (InsertIntoHadoopFsRelationCommand) ((DataWritingCommandExec) query.sparkPlan()).cmd();
  }
}
