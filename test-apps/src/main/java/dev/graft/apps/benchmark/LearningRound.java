package dev.graft.apps.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.graft.apps.session.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.util.QueryExecutionListener;

/** Runs each query once, in a fresh JVM, as a nightly job would. */
public final class LearningRound {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String BUDGET = "spark.graft.history.budget.runs";
  private static final String SHARE = "spark.graft.history.budget.share";

  private LearningRound() {}

  /** Runs a round unless the directory holds it. */
  static List<LearningRun> runs(Path directory, int round, double scale, List<String> queries)
      throws IOException, InterruptedException {
    Path file = directory.resolve("round-" + round + ".json").toAbsolutePath();
    if (!Files.exists(file)) {
      Files.createDirectories(directory);
      List<String> arguments = new ArrayList<>(List.of(file.toString(), "" + scale));
      arguments.addAll(queries);
      Forks.run(
          LearningRound.class,
          List.of("-Dspark.graft.history.dir=" + file.resolveSibling("history")),
          arguments);
    }
    return List.of(JSON.readValue(file.toFile(), LearningRun[].class));
  }

  /** Takes the file to write, the scale factor and the queries. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> queries = Arrays.asList(arguments).subList(2, arguments.length);
    SparkSession root = LocalSpark.withComet(Path.of("benchmark").toAbsolutePath()).getOrCreate();
    List<LearningRun> runs = new ArrayList<>();
    try (root) {
      Workload workload = new Workload(root, queries, Double.parseDouble(arguments[1]));
      for (String query : queries) {
        runs.add(run(workload.sessionOf(query), query));
      }
    }
    Path file = Path.of(arguments[0]);
    Path draft = Files.writeString(file.resolveSibling("draft"), JSON.writeValueAsString(runs));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static LearningRun run(SparkSession spark, String query)
      throws IOException, InterruptedException {
    SessionSetup.GRAFT.applyTo(spark);
    Writes writes = new Writes();
    spark.listenerManager().register(writes);
    double millis = QueryTimer.millis(spark, Workload.text(query));
    QueryExecution write = writes.done.take();
    spark.listenerManager().unregister(writes);

    String ran = explain(write);
    spark.conf().set(BUDGET, 0);
    spark.conf().set(SHARE, 0);
    String next =
        explain(spark.sessionState().executePlan(write.analyzed(), CommandExecutionMode.SKIP()));
    spark.conf().unset(BUDGET);
    spark.conf().unset(SHARE);
    return new LearningRun(
        Workload.shortName(query),
        SessionSetup.decidedIn(ran),
        ran.contains("\nBasis: trial"),
        millis,
        SessionSetup.decidedIn(next));
  }

  private static String explain(QueryExecution query) {
    return query.explainString(ExplainMode.fromString("simple"));
  }

  /** Catches the plan of the write, which Spark shows to nobody else. */
  private static final class Writes implements QueryExecutionListener {
    final BlockingQueue<QueryExecution> done = new LinkedBlockingQueue<>();

    @Override
    public void onSuccess(String action, QueryExecution query, long nanoseconds) {
      if (query.analyzed().nodeName().equals("OverwriteByExpression")) {
        done.add(query);
      }
    }

    @Override
    public void onFailure(String action, QueryExecution query, Exception failure) {
      // The write itself throws.
    }
  }
}
