package dev.graft.apps.harness;

import java.util.Random;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/**
 * Random queries whose rows do not hang on any order. Every relation has the columns {@code k, s,
 * v, d, n, p}, so that any operator fits on any other.
 */
public final class QueryGenerator {
  private static final String ROWS =
      """
      SELECT if(id % 31 = 0, NULL, int(id % 150)) k, if(id % 17 = 0, NULL, 's' || id % 23) s, id * 7 % 101 v,
        cast(id % 200 || '00000000000000000000000001' AS decimal(38, 0)) d,
        named_struct('a', array(int(id % 3), int(id % 5)), 't', string(id % 7)) n, int(id % 3) p
      FROM range(0, 450, 1, 1)
      """;

  private final Random random;

  public QueryGenerator(Random random) {
    this.random = random;
  }

  /** Comet leaves the scan of {@code copies}, which is JSON, to Spark. */
  public static void createTables(SparkSession spark) {
    spark.sql("CREATE TABLE IF NOT EXISTS facts USING parquet PARTITIONED BY (p) AS " + ROWS);
    spark.sql("CREATE TABLE IF NOT EXISTS copies USING json AS " + ROWS);
    spark.sql("CREATE TABLE IF NOT EXISTS sink USING parquet AS " + ROWS + " LIMIT 0");
    spark.sql(
        "CREATE TABLE IF NOT EXISTS parts USING parquet AS SELECT int(id) p, 'n' || id name FROM range(0, 3, 1, 1)");
  }

  public static void registerFunction(SparkSession spark) {
    spark
        .udf()
        .register(
            "twist",
            (UDF1<Long, Long>) value -> value == null ? null : value * 3 % 101,
            DataTypes.LongType);
  }

  public String relation(int depth) {
    return depth == 0 ? scan() : above(relation(depth - 1), depth - 1);
  }

  /** Puts one operator on a relation. Its other inputs are less deep. */
  public String above(String input, int depth) {
    String other = random.nextInt(3) == 0 ? input : relation(random.nextInt(depth + 1) / 2);
    String template =
        switch (random.nextInt(10)) {
          case 0, 1 -> "SELECT * FROM (<in>) r WHERE " + condition();
          case 2 -> projection();
          case 3, 4, 5 -> join();
          case 6, 7 -> aggregate();
          case 8 -> window();
          default ->
              pick(
                  "SELECT DISTINCT * FROM (<in>)",
                  "(<in>) UNION ALL (<other>)",
                  "(<in>) EXCEPT (SELECT * FROM (<other>) WHERE v > 50)",
                  "SELECT * FROM (<in>) ORDER BY v, k, s, d, p, n LIMIT 100",
                  "SELECT /*+ REPARTITION(3, d) */ * FROM (<in>)",
                  "SELECT e k, s, v, d, n, p FROM (<in>) LATERAL VIEW explode(n.a) AS e");
        };
    return template.replace("<in>", input).replace("<other>", other);
  }

  private String scan() {
    return pick(
        "SELECT * FROM facts",
        "SELECT * FROM facts WHERE p <> 1",
        "SELECT * FROM copies",
        "SELECT f.* FROM facts f JOIN parts ON f.p = parts.p WHERE name <> 'n"
            + random.nextInt(3)
            + "'",
        ROWS);
  }

  private String condition() {
    int number = 10 + random.nextInt(80);
    return pick(
        "v > " + number + " OR s IS NULL",
        "twist(v) < " + number,
        "s LIKE 's1%' OR n.a[0] = 1",
        "k IN (SELECT k + 1 FROM (<other>))",
        "k NOT IN (SELECT p FROM parts)",
        "v >= (SELECT avg(v) FROM (<other>))",
        "EXISTS (SELECT 1 FROM (<other>) o WHERE o.d = r.d AND o.v > " + number + ")",
        "v <= (SELECT max(o.v) FROM copies o WHERE o.k = r.k)");
  }

  private String projection() {
    return "SELECT %s k, %s s, %s v, %s d, %s n, p FROM (<in>)"
        .formatted(
            pick("k", "k % 40", "coalesce(k, size(n.a))"),
            pick("s", "upper(s)", "concat(n.t, 's')", "regexp_replace(s, '1', '2')"),
            pick("v", "twist(v)", "CASE WHEN k > 70 THEN v ELSE v + 1 END"),
            pick("d", "cast(d + p AS decimal(38, 0))"),
            pick("n", "named_struct('a', transform(n.a, x -> x + 1), 't', s)"));
  }

  /** One side has each key once, or three times, so that rows do not multiply. */
  private String join() {
    String key = pick("k", "d", "d", "s");
    String right =
        key.equals("s") || random.nextBoolean()
            ? "(SELECT %1$s, max(v) v FROM (<other>) GROUP BY %1$s)".formatted(key)
            : pick("facts", "copies");
    String type = pick("INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI");
    return "SELECT %s a.k, a.s, %s v, a.d, a.n, a.p FROM (<in>) a %s JOIN %s b ON a.%s = b.%5$s%s"
        .formatted(
            pick("", "/*+ MERGE(b) */", "/*+ SHUFFLE_HASH(b) */", "/*+ BROADCAST(b) */"),
            type.startsWith("LEFT ") ? "a.v" : "coalesce(b.v, a.v)",
            type,
            right,
            key,
            pick("", "", " AND a.v < b.v"));
  }

  private String aggregate() {
    return "SELECT %s, %s v, %s d, named_struct('a', sort_array(%s), 't', min(n.t)) n, max(p) p FROM (<in>) GROUP BY %s"
        .formatted(
            "min(k) k, max(s) s",
            pick(
                "sum(v) % 101",
                "count(DISTINCT s)",
                "bigint(avg(v))",
                "count(DISTINCT k) + percentile_approx(v, 0.5)"),
            pick("max(d)", "min(d)"),
            pick("array(min(p), max(p))", "collect_set(coalesce(p, 0))"),
            pick("k", "d", "s, p", "ROLLUP (n.a[0], k % 5)"));
  }

  private String window() {
    return "SELECT k, s, bigint(%s OVER (PARTITION BY %s ORDER BY k)) %% 101 v, d, n, p FROM (<in>)"
        .formatted(pick("rank()", "sum(v)", "count(s)"), pick("p", "d", "s"));
  }

  private String pick(String... options) {
    return options[random.nextInt(options.length)];
  }
}
