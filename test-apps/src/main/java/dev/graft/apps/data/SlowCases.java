package dev.graft.apps.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.SparkSession;

/** Queries from public reports that are slower on Comet than on Spark. */
public final class SlowCases {
  public static final List<String> NAMES =
      List.of("case-branches", "literal-map-lookup", "long-sequence", "nested-filter-pruning");

  private SlowCases() {}

  /** Creates the case's table in the directory, and returns its query. */
  public static String setUp(SparkSession spark, String name, Path directory) throws IOException {
    try (InputStream file =
        requireNonNull(SlowCases.class.getResourceAsStream("/slow/" + name + ".sql"))) {
      List<String> statements =
          new String(file.readAllBytes(), UTF_8)
              .replace("${dir}", directory.toString())
              .lines()
              .filter(line -> !line.startsWith("--"))
              .toList();
      spark.sql("DROP TABLE IF EXISTS t");
      FileUtil.fullyDelete(directory.toFile());
      statements.subList(0, statements.size() - 1).forEach(spark::sql);
      return statements.get(statements.size() - 1).replace(";", "");
    }
  }
}
