package dev.graft.agent.spark.history;

import dev.graft.agent.store.HistoryDirectory;
import dev.graft.engine.history.QueryHistory;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;

/**
 * Reads a history directory with no job running, through the Hadoop configuration that a job has.
 */
public final class HistoryReader {
  private HistoryReader() {}

  public static List<QueryHistory> read(String path, Consumer<String> warnings) throws IOException {
    return HistoryDirectory.readAll(
        path, SparkHadoopUtil.get().newConfiguration(new SparkConf()), warnings);
  }
}
