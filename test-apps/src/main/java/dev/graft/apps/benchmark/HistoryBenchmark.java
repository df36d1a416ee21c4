package dev.graft.apps.benchmark;

import static java.util.stream.Collectors.toMap;

import dev.graft.agent.store.HistoryDirectory;
import dev.graft.agent.store.HistoryStore;
import dev.graft.agent.store.StoreWarmUp;
import dev.graft.agent.support.Log;
import dev.graft.apps.session.LocalSpark;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.cardinality.MeasuredSize;
import dev.graft.engine.cardinality.MeasuredSizes;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;

/** Times a job's first look-up in a local history directory, in a fresh JVM for each sample. */
public final class HistoryBenchmark {
  private static final int SAMPLES = 3;

  private HistoryBenchmark() {}

  /** With a directory and a query's number, takes one sample. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (arguments.length > 0) {
      lookUp(arguments[0], query(Integer.parseInt(arguments[1])));
      return;
    }
    String path = Files.createTempDirectory(Path.of("").toAbsolutePath(), "history").toString();
    HistoryDirectory directory =
        HistoryDirectory.open(path, new Configuration(), System.err::println);
    int filled = 0;
    for (int queries : List.of(10_000, 100_000)) {
      System.out.printf("%,d queries of ten runs each%n", queries);
      for (; filled < queries; filled++) {
        directory.save(history(query(filled), 10));
      }
      for (int sample = 1; sample <= SAMPLES; sample++) {
        Forks.run(HistoryBenchmark.class, List.of(), List.of(path, "" + (queries - sample)));
      }
    }
    FileUtil.fullyDelete(Path.of(path).toFile());
  }

  private static void lookUp(String path, QueryFingerprint query) throws IOException {
    try (SparkSession spark =
        LocalSpark.plain(Path.of("benchmark").toAbsolutePath()).getOrCreate()) {
      // As in a job, the store starts to warm up when Spark starts to prepare the query.
      QueryExecution first =
          spark.read().text(System.getProperty("java.home") + "/release").queryExecution();
      first.sparkPlan();
      StoreWarmUp.start(new Log());
      first.executedPlan();
      Configuration conf = spark.sparkContext().hadoopConfiguration();
      long start = System.nanoTime();
      HistoryStore store =
          new HistoryStore(
              Optional.of(() -> HistoryDirectory.open(path, conf, System.err::println)),
              Duration.ofMinutes(1),
              new Log());
      int runs = store.read(query).orElseThrow().runs().size();
      double millis = (System.nanoTime() - start) / 1e6;
      System.out.printf("  %d runs read in %.0f ms%n", runs, millis);
    }
  }

  private static QueryFingerprint query(int number) {
    return QueryFingerprint.of(new Random(number * 0x9E3779B97F4A7C15L).nextLong(), 1e9);
  }

  static QueryHistory history(QueryFingerprint query, int runs) {
    Run.Builder run =
        Run.builder()
            .candidate("comet")
            .basis(DecisionBasis.ESTIMATE)
            .estimate(1.5)
            .threshold(1)
            .inputBytes(1e9)
            .outcome(Run.Outcome.FINISHED)
            .millis(60_000)
            .sizes(
                MeasuredSizes.of(
                    IntStream.range(0, 50)
                        .boxed()
                        .collect(
                            toMap(Integer::toHexString, any -> MeasuredSize.of(1e7, 1e9, 1e8))),
                    1));
    return QueryHistory.of(
        query,
        "nightly",
        List.of("shop.sales"),
        IntStream.range(0, runs)
            .mapToObj(day -> run.id(UUID.randomUUID().toString()).startedAt(day).build())
            .toList());
  }
}
