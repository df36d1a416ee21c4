package dev.graft.apps.benchmark;

import static dev.graft.apps.benchmark.SessionSetup.COMET;
import static dev.graft.apps.benchmark.SessionSetup.FIXED_SWITCHES;
import static dev.graft.apps.benchmark.SessionSetup.SPARK;
import static dev.graft.apps.benchmark.SessionSetup.TUNED;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.graft.apps.data.Queries;
import dev.graft.apps.data.SlowCases;
import dev.graft.apps.session.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times stock Comet, the fixed switches and Graft's tuning side by side, and checks their rows. */
@Command(name = "benchmark", mixinStandardHelpOptions = true, showDefaultValues = true)
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class TuningBenchmark implements Callable<Integer> {
  private static final double HARM = 1.15;
  private static final double LEAST_MILLIS_FOR_HARM = 300;
  private static final int RERUN_ROUNDS = 4;

  @Option(names = "--scale", defaultValue = "1", description = "The scale factor.")
  private double scale;

  @Option(names = "--rounds", defaultValue = "4", description = "Timed runs of each setup.")
  private int rounds;

  @Option(
      names = "--slow",
      description = "Also times the slow cases on Spark, on Comet and with Graft.")
  private boolean includesSlowCases;

  @Parameters(
      paramLabel = "QUERY",
      defaultValue = ".*",
      description =
          "Regular expressions over names (etl-.*, q1, ds-q14a), or .sql files over TPC-H.")
  private List<String> wanted;

  private record Result(
      String query, Map<SessionSetup, Double> millis, boolean harms, boolean rowsDiffer) {
    double of(SessionSetup setup) {
      return requireNonNull(millis.get(setup));
    }
  }

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new TuningBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    List<String> names = Workload.matching(wanted);
    Map<String, List<Result>> suites = new LinkedHashMap<>();
    try (SparkSession spark =
        LocalSpark.withComet(Path.of("benchmark").toAbsolutePath()).getOrCreate()) {
      Workload workload = new Workload(spark, names, scale);
      for (String name : names) {

        suites
            .computeIfAbsent(Queries.suiteOf(name), unused -> new ArrayList<>())
            .add(
                measure(
                    Workload.shortName(name),
                    new QueryTimer(
                        workload.sessionOf(name), Workload.text(name), names.indexOf(name)),
                    FIXED_SWITCHES));
      }
      if (includesSlowCases) {
        timeSlowCases(spark);
      }
    }
    suites.forEach(
        (suite, results) ->
            System.out.printf(
                Locale.ROOT,
                "%s: stock Comet %.1f s, fixed switches %.3f, Graft %.3f; confirmed over 15%% slower %s; other rows %s%n",
                suite,
                total(results, COMET) / 1000,
                total(results, FIXED_SWITCHES) / total(results, COMET),
                total(results, TUNED) / total(results, COMET),
                results.stream().filter(Result::harms).map(Result::query).toList(),
                results.stream().filter(Result::rowsDiffer).map(Result::query).toList()));
    return suites.values().stream().flatMap(List::stream).anyMatch(Result::rowsDiffer) ? 1 : 0;
  }

  private void timeSlowCases(SparkSession spark) throws IOException {
    List<Result> results = new ArrayList<>();
    for (String name : SlowCases.NAMES) {
      SPARK.applyTo(spark);
      results.add(
          measure(
              name,
              new QueryTimer(
                  spark,
                  SlowCases.setUp(spark, name, Path.of("benchmark", name).toAbsolutePath()),
                  results.size()),
              SPARK));
    }
    System.out.printf(
        Locale.ROOT,
        "Slow cases: Graft takes %.3f of the better engine's total%n",
        total(results, TUNED)
            / results.stream()
                .mapToDouble(result -> Math.min(result.of(SPARK), result.of(COMET)))
                .sum());
  }

  private Result measure(String name, QueryTimer timer, SessionSetup peer) {
    Set<SessionSetup> setups = EnumSet.of(COMET, peer, TUNED);
    // This also warms each setup up.
    Map<SessionSetup, String> rows = setups.stream().collect(toMap(setup -> setup, timer::digest));
    Map<SessionSetup, Double> millis = medians(timer, setups, rounds);
    boolean harms = harms(millis) && harms(medians(timer, EnumSet.of(COMET, TUNED), RERUN_ROUNDS));
    Result result =
        new Result(name, millis, harms, !Objects.equals(rows.get(TUNED), rows.get(COMET)));
    System.out.printf(
        Locale.ROOT,
        "%-26s Comet %6.0f ms  %s %.2f  Graft %.2f  %s%n",
        name,
        result.of(COMET),
        peer,
        result.of(peer) / result.of(COMET),
        result.of(TUNED) / result.of(COMET),
        timer
            .explain(TUNED)
            .lines()
            .filter(line -> line.matches("(Decision|Veto: Comet with).*"))
            .collect(joining("; ")));
    return result;
  }

  private static Map<SessionSetup, Double> medians(
      QueryTimer timer, Set<SessionSetup> setups, int rounds) {
    return timer.time(setups, rounds).entrySet().stream()
        .collect(toMap(Map.Entry::getKey, times -> Measurement.median(times.getValue())));
  }

  private static boolean harms(Map<SessionSetup, Double> millis) {
    double stock = requireNonNull(millis.get(COMET));
    return stock > LEAST_MILLIS_FOR_HARM && requireNonNull(millis.get(TUNED)) > HARM * stock;
  }

  private static double total(List<Result> results, SessionSetup setup) {
    return results.stream().mapToDouble(result -> result.of(setup)).sum();
  }
}
