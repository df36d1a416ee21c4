package dev.graft.apps.benchmark;

import dev.graft.agent.store.HistoryDirectory;
import dev.graft.engine.history.QueryFingerprint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.deploy.SparkSubmit;

/** Times the report on ever larger directories, under spark-submit's default heap. */
public final class ReportBenchmark {
  private static final int MAX_QUERIES = 262_144;
  private static final int SHARDS = 4096;

  /** File systems limit the links to one file. */
  private static final int LINKS_PER_FILE = 30_000;

  private ReportBenchmark() {}

  /** Takes the number of runs of each query, which is 100 if it is left out. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    int runs = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100;
    Path root = Files.createTempDirectory(Path.of("").toAbsolutePath(), "report");
    try (HistoryDirectory template =
        HistoryDirectory.open(
            root.resolve("template").toString(), new Configuration(), warning -> {})) {
      template.save(HistoryBenchmark.history(QueryFingerprint.of(0, 0), runs));
    }
    Path original;
    try (Stream<Path> files = Files.list(root.resolve("template/000"))) {
      original = files.findFirst().orElseThrow();
    }
    int filled = 0;
    for (int queries = MAX_QUERIES / 16; queries <= MAX_QUERIES; queries *= 4) {
      // A file does not hold its fingerprint, so links to one will do.
      for (; filled < queries; filled++) {
        original =
            filled % LINKS_PER_FILE == 0
                ? Files.copy(original, root.resolve("copy" + filled))
                : original;
        String name = "%03x%013x-0_a.json".formatted(filled % SHARDS, filled);
        Files.createLink(
            Files.createDirectories(root.resolve("history").resolve(name.substring(0, 3)))
                .resolve(name),
            original);
      }
      long start = System.nanoTime();
      Forks.runWithOnly(
          List.of("-Xmx1g"),
          SparkSubmit.class,
          List.of(
              System.getProperty("graft.jar"),
              "report",
              root.resolve("history").toString(),
              "-o",
              root.resolve("report.html").toString()));
      double seconds = (System.nanoTime() - start) / 1e9;
      System.out.printf(
          Locale.ROOT,
          "%,d queries of %d runs: %.0f s, or %.2f ms each%n",
          queries,
          runs,
          seconds,
          1000 * seconds / queries);
    }
    FileUtil.fullyDelete(root.toFile());
  }
}
