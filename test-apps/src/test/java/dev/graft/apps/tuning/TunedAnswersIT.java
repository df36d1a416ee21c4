package dev.graft.apps.tuning;

import static dev.graft.apps.harness.Sessions.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Answers;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.harness.TunedSessions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Generated queries over messy files. {@code -Dgenerated=1000} runs more, and {@code -Dseed}
 * others.
 */
@EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
class TunedAnswersIT {
  private final Random random = new Random(Long.getLong("seed", 0));

  @Test
  void tuningChangesNoRowAndNoError(@TempDir Path directory) throws IOException {
    new MessyTables().create(Sessions.plainSpark(), directory);
    int count = Integer.getInteger("generated", 40);
    List<String> decisions = new ArrayList<>();
    List<String> changed = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      String text = query();
      String ansi = pick("true", "false");
      String zone = pick("UTC", "America/Los_Angeles");
      SparkSession stock = configure(Sessions.stock(), ansi, zone);
      Dataset<Row> tuned = configure(TunedSessions.favouringAll(), ansi, zone).sql(text);
      String decision = Plans.analysis(tuned, "Decision");
      if (decision.contains(" with ")) {
        List<String> answer = Answers.of(() -> tuned);
        decisions.add(Answers.isError(answer) ? "error" : decision);
        if (!answer.equals(Answers.of(() -> stock.sql(text)))) {
          changed.add(String.join("; ", text, "ANSI " + ansi, zone, decision));
        }
      }
    }

    System.out.println(decisions.size() + " of " + count + " queries were tuned");
    assertThat(changed).isEmpty();
    assertThat(decisions).filteredOn(each -> !each.equals("error")).hasSizeGreaterThan(count / 3);
    assertThat(String.join(" ", decisions)).contains("csv-input", "json-input", "orc-input");
  }

  private static SparkSession configure(SparkSession session, String ansi, String zone) {
    set(session, "spark.sql.datetime.java8API.enabled", true);
    return set(set(session, "spark.sql.ansi.enabled", ansi), "spark.sql.session.timeZone", zone);
  }

  private String query() {
    String key = column();
    return switch (random.nextInt(6)) {
      case 0, 1 ->
          "SELECT %s, count(*), %s FROM %s GROUP BY 1".formatted(value(), aggregate(), relation());
      case 2 ->
          "SELECT /*+ %s(b) */ a.id, b.n FROM %s a %s JOIN (SELECT %s, count(*) n FROM %s GROUP BY 1) b USING (%4$s)"
              .formatted(
                  pick("MERGE", "BROADCAST"),
                  relation(),
                  pick("INNER", "LEFT", "FULL"),
                  key,
                  relation());
      case 3 ->
          "SELECT id, %s OVER (PARTITION BY %s ORDER BY %s) FROM %s"
              .formatted(pick("rank()", "dense_rank()", "count(*)"), key, column(), relation());
      case 4 -> "SELECT count(DISTINCT %s), %s FROM %s".formatted(key, aggregate(), relation());
      default ->
          "SELECT %s, id FROM %s ORDER BY 1 %s, 2 LIMIT 200"
              .formatted(key, relation(), pick("ASC", "DESC"));
    };
  }

  private String relation() {
    return "(SELECT * FROM %s WHERE %s)"
        .formatted(
            pick(MessyTables.NAMES.toArray(String[]::new)),
            pick(
                "true",
                "true",
                "id > 50",
                "k IN (1, 2, 5) OR k IS NULL",
                "s LIKE 'caf%'",
                "s > 'a'",
                "x >= 0",
                "x = 0",
                "x IN (0, 1.5, double('NaN'))",
                "m < 2",
                "d < '1582-10-15'",
                "t > '1970-01-01'",
                "k <> 0 AND id / k > 9"));
  }

  private String value() {
    return random.nextBoolean()
        ? column()
        : pick(
            "year(d)",
            "day(d)",
            "month(t)",
            "length(s)",
            "substring(s, -2, 1)",
            "concat(s, 'x')",
            "k % 3",
            "k + 1",
            "m * 3",
            "m / 7",
            "int(m)",
            "bigint(x)",
            "cast(x AS decimal(10, 1))",
            "double(m)",
            "abs(x)",
            "coalesce(k, id)",
            "if(x > 0, k, 0)");
  }

  /** Not the sum of doubles, which depends on the order of the rows on either engine. */
  private String aggregate() {
    return pick("sum(k)", "sum(m)", "avg(m)", "count(s)", "min(%s)", "max(%s)")
        .replace("%s", column());
  }

  private String column() {
    return pick("k", "s", "x", "m", "d", "t");
  }

  private String pick(String... options) {
    return options[random.nextInt(options.length)];
  }
}
