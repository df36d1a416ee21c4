package dev.graft.apps.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The 22 TPC-H queries, 29 shapes that TPC-H lacks, and TPC-DS. */
public final class Queries {
  private static final String SHAPES =
      """
      big-broadcast-many-tasks collect-list collect-structs count-star csv-join date-format
      decimal-divide explode-words global-sort higher-order json-roundtrip merge-join-condition
      narrow-selective nested-export nested-repartition nested-round-robin nested-shuffle
      percentile range-agg range-repartition regexp-extract theta-join tiny-join trim-repeat
      udf-sandwich udf-string wide-export wide-filter-export window-rank
      """;

  private static final String ETL =
      """
      csv-latest deep-join json-group json-join mostly-distinct orc-join orc-summary round-robin
      selective-join top-keys upsert wide-lookup wide-repartition wide-sort
      """;

  private Queries() {}

  public static List<String> names() {
    return Stream.concat(
            IntStream.rangeClosed(1, 22).mapToObj(number -> "q" + number),
            Stream.of(SHAPES.strip().split("\\s+")))
        .toList();
  }

  public static List<String> etlNames() {
    return Stream.of(ETL.strip().split("\\s+")).map(name -> "etl-" + name).toList();
  }

  public static boolean isEtl(String name) {
    return name.startsWith("etl-");
  }

  /** Four of the 99 come in two parts. */
  public static List<String> tpcdsNames() {
    return IntStream.rangeClosed(1, 99)
        .boxed()
        .flatMap(
            number ->
                (List.of(14, 23, 24, 39).contains(number) ? Stream.of("a", "b") : Stream.of(""))
                    .map(part -> "ds-q" + number + part))
        .toList();
  }

  public static boolean isTpcds(String name) {
    return name.startsWith("ds-");
  }

  public static String text(String name) {
    String path =
        (isTpcds(name)
                ? name.replace("ds-", "/tpcds/")
                : (name.matches("q\\d+") ? "/tpch/" : "/workload/") + name)
            + ".sql";
    try (InputStream input = Queries.class.getResourceAsStream(path)) {
      if (input == null) {
        throw new IllegalArgumentException("there is no query " + name);
      }
      return new String(input.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String suiteOf(String name) {
    return isEtl(name) ? "ETL" : isTpcds(name) ? "TPC-DS" : "TPC-H and other shapes";
  }
}
