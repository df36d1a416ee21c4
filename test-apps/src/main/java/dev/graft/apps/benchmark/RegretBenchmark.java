package dev.graft.apps.benchmark;

import static java.util.stream.Collectors.partitioningBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.graft.apps.data.Queries;
import dev.graft.apps.session.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times plain Spark, stock Comet, Comet's revert rule and Graft, and reports their regret. */
@Command(name = "benchmark", mixinStandardHelpOptions = true, showDefaultValues = true)
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class RegretBenchmark implements Callable<Integer> {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Option(names = "--scale", defaultValue = "1", description = "The scale factor.")
  private double scale;

  @Option(
      names = "--rounds",
      defaultValue = "4",
      description = "Timed runs of each setup, a multiple of four.")
  private int rounds;

  @Option(
      names = "--results",
      defaultValue = "results",
      description = "Queries that this directory holds for the same jar are not run again.")
  private Path results;

  @Parameters(
      paramLabel = "QUERY",
      defaultValue = "(?!etl-).*",
      description =
          "Regular expressions over names (q1, wide-export, ds-q14a), or .sql files over TPC-H.")
  private List<String> wanted;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new RegretBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<String> names = Workload.matching(wanted);
    if (names.isEmpty() || rounds < 4 || rounds % 4 != 0) {
      System.err.println("The benchmark needs a query that exists, and a multiple of four rounds.");
      return 2;
    }
    String comet = System.getProperty("comet.version");
    int jar = Arrays.hashCode(Files.readAllBytes(Path.of(System.getProperty("graft.jar"))));
    String run = String.format("comet-%s-scale-%s-rounds-%d-jar-%08x", comet, scale, rounds, jar);
    Path directory = Files.createDirectories(results.resolve(run));

    List<String> missing = new ArrayList<>();
    for (String name : names) {
      if (!Files.exists(file(directory, name))) {
        missing.add(name);
      }
    }
    if (!missing.isEmpty()) {
      measure(missing, directory);
    }

    List<Measurement> measured = new ArrayList<>();
    for (String name : names) {
      measured.add(read(directory, name));
    }
    measured.stream()
        .collect(partitioningBy(query -> Queries.isTpcds(query.query())))
        .forEach(
            (tpcds, queries) -> {
              if (!queries.isEmpty()) {
                System.out.printf(
                    "%n%s%n%s",
                    tpcds ? "TPC-DS" : "TPC-H and other shapes", new Report(queries).text());
              }
            });
    String title = measured.size() + " queries on Comet " + comet;
    Files.writeString(directory.resolve("estimates.svg"), Chart.draw(title, measured));

    System.out.println("\nThe chart is in " + directory.toAbsolutePath());
    return measured.stream().anyMatch(Report::hasWrongRows) ? 1 : 0;
  }

  private void measure(List<String> names, Path directory) throws IOException {
    SparkSession spark = LocalSpark.withComet(Path.of("benchmark").toAbsolutePath()).getOrCreate();
    System.out.println("Generating the tables, unless they are there");
    Workload workload = new Workload(spark, names, scale);
    for (String name : names) {
      Measurement query =
          new QueryTimer(workload.sessionOf(name), Workload.text(name), names.indexOf(name))
              .measure(Workload.shortName(name), rounds);
      Path draft = Files.writeString(directory.resolve("draft"), JSON.writeValueAsString(query));
      Files.move(draft, file(directory, name), StandardCopyOption.ATOMIC_MOVE);
      System.out.printf(
          Locale.ROOT,
          "[%3d/%d] %-26s Spark %6.0f  Comet %6.0f  Graft %6.0f ms   speed-up %.2f, estimated %.2f%n",
          names.indexOf(name) + 1,
          names.size(),
          query.query(),
          query.time(SessionSetup.SPARK),
          query.time(SessionSetup.COMET),
          query.time(SessionSetup.GRAFT),
          query.speedup(),
          query.estimate());
    }
    spark.stop();
  }

  private static Measurement read(Path directory, String name) throws IOException {
    return JSON.readValue(file(directory, name).toFile(), Measurement.class);
  }

  private static Path file(Path directory, String name) {
    return directory.resolve(Workload.shortName(name) + ".json");
  }
}
