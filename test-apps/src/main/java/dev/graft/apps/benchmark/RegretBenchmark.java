package dev.graft.apps.benchmark;

import static java.util.stream.Collectors.partitioningBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.graft.apps.data.Queries;
import dev.graft.apps.data.Tables;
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
import java.util.stream.Stream;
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
      description = "Timed runs of each contender, a multiple of four.")
  private int rounds;

  @Option(
      names = "--results",
      defaultValue = "results",
      description = "Queries that this folder holds for the same jar are not run again.")
  private Path results;

  @Parameters(
      paramLabel = "QUERY",
      defaultValue = ".*",
      description =
          "Regular expressions over names (q1, wide-export, ds-q14a), or .sql files over TPC-H.")
  private List<String> wanted;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new RegretBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    List<String> names =
        Stream.concat(
                Stream.concat(Queries.names().stream(), Queries.tpcdsNames().stream())
                    .filter(
                        name ->
                            wanted.stream().anyMatch(each -> !isFile(each) && name.matches(each))),
                wanted.stream().filter(RegretBenchmark::isFile))
            .toList();
    if (names.isEmpty() || rounds < 4 || rounds % 4 != 0) {
      System.err.println("The benchmark needs a query that exists, and a multiple of four rounds.");
      return 2;
    }
    String comet = System.getProperty("comet.version");
    int jar = Arrays.hashCode(Files.readAllBytes(Path.of(System.getProperty("graft.jar"))));
    String run = String.format("comet-%s-scale-%s-rounds-%d-jar-%08x", comet, scale, rounds, jar);
    Path folder = Files.createDirectories(results.resolve(run));
    List<String> missing =
        names.stream().filter(name -> !Files.exists(file(folder, name))).toList();
    if (!missing.isEmpty()) {
      measure(missing, folder);
    }

    List<Measurement> measured = new ArrayList<>();
    for (String name : names) {
      measured.add(JSON.readValue(file(folder, name).toFile(), Measurement.class));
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
    Path chart = folder.resolve("chart.svg").toAbsolutePath();
    Files.writeString(chart, Chart.draw(measured.size() + " queries on Comet " + comet, measured));
    System.out.println("\nThe chart is " + chart);
    return measured.stream().anyMatch(Report::hasWrongRows) ? 1 : 0;
  }

  private void measure(List<String> names, Path folder) throws IOException {
    SparkSession spark = LocalSpark.withComet(Path.of("benchmark").toAbsolutePath()).getOrCreate();
    Path data = Path.of(System.getProperty("graft.data"));
    System.out.println("Generating the tables, unless they are there");
    Contender.SPARK.applyTo(spark);
    // Each has its own session, because both have a table of customers.
    SparkSession tpcds = spark.newSession();
    Contender.SPARK.applyTo(tpcds);
    if (!names.stream().allMatch(Queries::isTpcds)) {
      Tables.register(spark, data, scale);
    }
    if (names.stream().anyMatch(Queries::isTpcds)) {
      Tables.registerTpcds(tpcds, data, scale);
    }
    for (String name : names) {
      String text = isFile(name) ? Files.readString(Path.of(name)) : Queries.text(name);
      Measurement query =
          new Stopwatch(Queries.isTpcds(name) ? tpcds : spark, text)
              .measure(shortName(name), rounds);
      Path draft = Files.writeString(folder.resolve("draft"), JSON.writeValueAsString(query));
      Files.move(draft, file(folder, name), StandardCopyOption.ATOMIC_MOVE);
      System.out.printf(
          Locale.ROOT,
          "[%3d/%d] %-26s Spark %6.0f  Comet %6.0f  Graft %6.0f ms   speed-up %.2f, estimated %.2f%n",
          names.indexOf(name) + 1,
          names.size(),
          query.query(),
          query.time(Contender.SPARK),
          query.time(Contender.COMET),
          query.time(Contender.GRAFT),
          query.speedup(),
          query.estimate());
    }
    spark.stop();
  }

  private static boolean isFile(String name) {
    return name.endsWith(".sql");
  }

  private static String shortName(String name) {
    return Path.of(name).getFileName().toString();
  }

  private static Path file(Path folder, String name) {
    return folder.resolve(shortName(name) + ".json");
  }
}
