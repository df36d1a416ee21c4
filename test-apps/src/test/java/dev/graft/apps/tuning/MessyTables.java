package dev.graft.apps.tuning;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** Tables of the same columns, in files as spreadsheets, exports and broken writers leave them. */
final class MessyTables {
  static final List<String> NAMES = List.of("messy_csv", "messy_json", "messy_orc");

  private static final String COLUMNS =
      "id BIGINT, k INT, s STRING, x DOUBLE, m DECIMAL(12, 2), d DATE, t TIMESTAMP";
  private static final List<String> NAMES_OF_COLUMNS = List.of("id", "k", "s", "x", "m", "d", "t");

  /** Each character stands for one byte: UTF-8, Latin-1, a cut character and a surrogate. */
  private static final String TEXTS =
      "a|A|a |ab|x,y|caf\u00C3\u00A9|caf\u00E9|caf\u00E8|\u00E2\u0082|\u00ED\u00A0\u0080|\u00F0\u009F\u0098\u0080|\\ud800|null|";

  private static final List<String> VALUES =
      List.of(
          "0|1|2|3|5|-1|2147483647|n/a|1.5|",
          TEXTS,
          "0.0|-0.0|1.5|-2.25|1e300|NaN|Infinity|-Infinity|",
          "0|1.5|-19.99|1.005|9999999999.99|1e99|",
          "2024-02-29|1970-01-01|1582-10-10|1500-03-01|0001-01-01|9999-12-31|2023-02-30|",
          "2024-03-10T02:30:00|1969-12-31T23:59:59.999999|1500-03-01T12:00:00|9999-12-31T23:59:59|soon|");

  private final Random random = new Random(0);

  /** The ORC table also holds strings that are not UTF-8, which a text parser would replace. */
  void create(SparkSession spark, Path directory) throws IOException {
    List<String> csv =
        new ArrayList<>(List.of("\u00EF\u00BB\u00BF" + String.join(",", NAMES_OF_COLUMNS)));
    List<String> json = new ArrayList<>();
    for (int id = 0; id < 600; id++) {
      csv.add(
          damage(
              row(id).stream()
                  .map(value -> value.contains(",") ? '"' + value + '"' : value)
                  .collect(joining(","))));
      json.add(damage(asJson(row(id))));
    }
    register(
        spark,
        "csv",
        Files.writeString(directory.resolve("rows.csv"), String.join("\r\n", csv), ISO_8859_1));
    register(spark, "json", Files.write(directory.resolve("rows.json"), json, ISO_8859_1));
    spark.sql(
        "CREATE TABLE messy_orc USING orc AS SELECT id, k, if(id % 9 = 0, string(unhex(hex(128 + id % 4))), s) s, x, m, d, t FROM messy_csv");
  }

  private List<String> row(int id) {
    List<String> row = new ArrayList<>(List.of("" + id));
    for (String column : VALUES) {
      String[] values = column.split("\\|", -1);
      row.add(values[random.nextInt(values.length)]);
    }
    return row;
  }

  private static String asJson(List<String> row) {
    return IntStream.range(0, row.size())
        .filter(column -> !row.get(column).isEmpty())
        .mapToObj(
            column ->
                (row.get(column).matches("-?[0-9.]+(e[0-9]+)?") ? "\"%s\": %s" : "\"%s\": \"%s\"")
                    .formatted(NAMES_OF_COLUMNS.get(column), row.get(column)))
        .collect(joining(", ", "{", "}"));
  }

  private String damage(String line) {
    return switch (random.nextInt(30)) {
      case 0 -> line.substring(0, line.length() / 2);
      case 1 -> line + ",more";
      case 2 -> "";
      default -> line;
    };
  }

  private static void register(SparkSession spark, String format, Path file) {
    spark.sql(
        "CREATE TABLE messy_%s (%s, _corrupt_record STRING) USING %1$s OPTIONS (header true, path '%s')"
            .formatted(format, COLUMNS, file));
  }
}
