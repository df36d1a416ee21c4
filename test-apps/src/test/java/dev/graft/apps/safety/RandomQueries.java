package dev.graft.apps.safety;

import static dev.graft.apps.harness.Sessions.set;

import dev.graft.apps.harness.Answers;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.QueryGenerator;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs generated queries under random decisions, and prints those whose rows are neither engine's.
 */
public final class RandomQueries {
  /** The tests' own candidates. */
  static final Map<String, String> CANDIDATES =
      Map.of(
          "small", "spark.comet.batchSize=64",
          "rows", "spark.comet.exec.shuffle.mode=jvm");

  private final SparkSession plain = Sessions.plainSpark();
  private final SparkSession comet = Sessions.stock();
  private final SparkSession grafted = Sessions.choosing();
  private final List<SparkSession> sessions = List.of(plain, comet, grafted);
  private String candidate = "";

  /**
   * A query, a part of it that is cached first or else nothing, and whether its rows are written.
   */
  private record Case(String text, String cached, boolean writes) {
    String statement() {
      return (writes ? "INSERT OVERWRITE sink " : "") + "SELECT * FROM (" + text + ")";
    }
  }

  private RandomQueries() {
    set(plain, Sessions.OPTIMIZER, false);
    set(comet, Sessions.OPTIMIZER, false);
    QueryGenerator.createTables(plain);
    sessions.forEach(QueryGenerator::registerFunction);
  }

  /** Takes the first seed, and how many follow. */
  public static void main(String[] arguments) throws IOException {
    RandomQueries queries = new RandomQueries();
    int first = Integer.parseInt(arguments[0]);
    for (int seed = first; seed < first + Integer.parseInt(arguments[1]); seed++) {
      System.out.println(queries.compare(seed));
    }
  }

  private String compare(int seed) throws IOException {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    QueryGenerator generator = new QueryGenerator(random);
    int depth = random.nextInt(3);
    String part = generator.relation(depth);
    Case query =
        new Case(
            generator.above(part, depth),
            random.nextInt(8) == 0 ? part : "",
            random.nextInt(8) == 0);
    setAll(Sessions.ADAPTIVE, random.nextInt(4) > 0);
    setAll("spark.sql.adaptive.coalescePartitions.enabled", random.nextBoolean());
    setAll(
        "spark.sql.autoBroadcastJoinThreshold", List.of("-1", "4k", "10m").get(random.nextInt(3)));

    List<String> answer = answer(grafted, query, () -> decide(query, random));

    List<String> sparks = answer(plain, query, () -> null);
    if (answer.equals(sparks)) {
      return Answers.isError(sparks)
          ? "invalid " + seed + ": " + sparks
          : sparks.isEmpty() ? "empty" : "Spark's";
    }
    if (answer.equals(answer(comet, query, () -> null))) {
      return "Comet's";
    }
    // A user's candidate answers for its own rows. The built-in ones get no such allowance.
    return isCometsWithOwnCandidate(answer, query)
        ? "Comet's, with the candidate"
        : "neither "
            + seed
            + ": "
            + query.toString().replace('\n', ' ')
            + answer.stream().limit(1).toList();
  }

  private List<String> answer(SparkSession session, Case query, Callable<?> decide) {
    try {
      return Answers.of(
          () -> {
            if (!query.cached.isEmpty()) {
              session.sql(query.cached).cache();
            }
            decide.call();
            Dataset<Row> result = session.sql(query.statement());
            plain.catalog().refreshTable("sink");
            return query.writes ? plain.table("sink") : result;
          });
    } finally {
      session.catalog().clearCache();
    }
  }

  /** A cache has been planned by now, under the decision for the query before. */
  private Void decide(Case query, Random random) throws IOException {
    int draw = random.nextInt(8);
    set(grafted, Sessions.MODE, draw == 0 ? "spark" : "choose");
    set(grafted, Sessions.THRESHOLD, draw < 3 ? Sessions.UNREACHABLE : draw == 3 ? "1" : "0");
    candidate = "";
    if (draw > 4) {
      List<String> names = new ArrayList<>(List.of("hash-join", "hash-join", "native-range"));
      new TreeMap<>(CANDIDATES)
          .forEach(
              (name, pair) ->
                  names.add(name + "@" + Integer.toHexString(("{" + pair + "}").hashCode())));
      String explained = Plans.explain(grafted, query.statement());
      if (!explained.contains("Fingerprint: ")) {
        // Its cache leaves it no choice.
        return null;
      }
      String fingerprint = Plans.analysis(explained, "Fingerprint");
      candidate = names.get(random.nextInt(names.size()));
      new HistoryFiles(Path.of("history"), fingerprint)
          .plant("", 0, "history " + candidate + " 1000");
    }
    return null;
  }

  private boolean isCometsWithOwnCandidate(List<String> answer, Case query) {
    String pair = CANDIDATES.get(candidate.replaceFirst("@.*", ""));
    if (pair == null) {
      return false;
    }
    comet.sql("SET " + pair);
    boolean same = answer.equals(answer(comet, query, () -> null));
    comet.conf().unset(pair.substring(0, pair.indexOf('=')));
    return same;
  }

  private void setAll(String key, Object value) {
    sessions.forEach(session -> set(session, key, value));
  }
}
