package dev.graft.apps.benchmark;

import dev.graft.apps.data.Queries;
import dev.graft.apps.data.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** The queries of one benchmark, by name or by file, and the sessions that hold their tables. */
final class Workload {
  private final SparkSession tpch;

  /** Apart, because both have a table of customers. */
  private final SparkSession tpcds;

  /** Generates the tables that are missing. */
  Workload(SparkSession spark, List<String> queries, double scale) throws IOException {
    Path data = Path.of(System.getProperty("graft.data"));
    tpch = spark;
    tpcds = spark.newSession();
    SessionSetup.SPARK.applyTo(tpch);
    SessionSetup.SPARK.applyTo(tpcds);
    if (!queries.stream().allMatch(Queries::isTpcds)) {
      Tables.register(tpch, data, scale);
    }
    if (queries.stream().anyMatch(Queries::isEtl)) {
      Tables.registerEtl(tpch, data, scale);
    }
    if (queries.stream().anyMatch(Queries::isTpcds)) {
      Tables.registerTpcds(tpcds, data, scale);
    }
  }

  /** Takes regular expressions over names, and files. */
  static List<String> matching(List<String> wanted) {
    return Stream.concat(
            Stream.of(Queries.etlNames(), Queries.names(), Queries.tpcdsNames())
                .flatMap(List::stream)
                .filter(
                    name -> wanted.stream().anyMatch(each -> !isFile(each) && name.matches(each))),
            wanted.stream().filter(Workload::isFile))
        .toList();
  }

  static String text(String query) throws IOException {
    return isFile(query) ? Files.readString(Path.of(query)) : Queries.text(query);
  }

  static String shortName(String query) {
    return Path.of(query).getFileName().toString();
  }

  SparkSession sessionOf(String query) {
    return Queries.isTpcds(query) ? tpcds : tpch;
  }

  private static boolean isFile(String query) {
    return query.endsWith(".sql");
  }
}
