package dev.graft.apps.safety;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.graft.apps.harness.CommandLine;
import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.session.LocalSpark;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = "thorough", matches = "true")
class SecretsIT {
  private static final String SECRET = "hunter2";

  @Test
  void noneIsInWhatGraftWritesOrSends(@TempDir Path directory) throws Exception {
    List<String> requests = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(requests.size() % 2 == 0 ? 500 : 200, 0);
          exchange.getResponseBody().write(("{" + SECRET).getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    Path file =
        Files.writeString(
            directory.resolve("graft.conf"),
            """
            spark.graft.estimator               http://me:$@127.0.0.1:%d/$?token=$
            spark.graft.history.dir             history
            spark.graft.profile                 s3a://key:a/$@127.0.0.1/profile.conf
            spark.graft.candidate.wrong         fs.password=$
            spark.graft.gluten.declare.password sometimes, default=$
            spark.comet.cbo.explain.enabled     true
            password                            $
            """
                .formatted(server.getAddress().getPort())
                .replace("$", SECRET));
    Output job;
    try {
      job =
          new ForkedJvm(directory)
              .withAgent(file)
              .conf("spark.hadoop.fs.s3a.secret.key", SECRET)
              .run(Job.class);
    } finally {
      server.stop(0);
    }

    List<String> histories = new ArrayList<>();
    for (Path history : new HistoryFiles(directory.resolve("history"), "").files()) {
      histories.add(Files.readString(history));
    }
    assertThat(job.error())
        .anyMatch(line -> line.startsWith("DEBUG dev.graft: graft could not choose"));
    List<String> check = new CommandLine(directory, Map.of()).run(1, "check", file).error();
    assertThat(check).anyMatch(line -> line.contains("line 5"));
    assertThat(List.of(job.out(), job.error(), check, requests, histories))
        .allSatisfy(
            texts -> assertThat(texts).isNotEmpty().noneMatch(text -> text.contains(SECRET)));
  }

  /** Prints Graft's part of a plan. */
  public static final class Job {
    private Job() {}

    public static void main(String[] arguments) {
      SparkSession spark = LocalSpark.withComet(Path.of("").toAbsolutePath()).getOrCreate();
      Configurator.setLevel("dev.graft", Level.DEBUG);
      spark.range(9).write().parquet("table/token=" + SECRET);
      spark.read().parquet("table").createOrReplaceTempView("whole");
      spark.read().parquet("table/token=" + SECRET).createOrReplaceTempView("part");
      String text =
          "SELECT max(id || '$') AS $ FROM part WHERE string(id) <> '$'".replace("$", SECRET);
      spark.sparkContext().setJobDescription(text);
      Dataset<Row> query = spark.sql(text);
      query.collect();
      System.out.println(Plans.explain(query).replaceFirst("(?s).*== Graft", ""));
      // Graft meets this error first, as it sizes the scan, and Spark's message quotes the value.
      spark.conf().set("spark.sql.ansi.enabled", true);
      spark.conf().set("spark.comet.enabled", false);
      spark.sql("SELECT id FROM whole WHERE int(token) > 0").queryExecution().executedPlan();
      spark.stop();
    }
  }
}
