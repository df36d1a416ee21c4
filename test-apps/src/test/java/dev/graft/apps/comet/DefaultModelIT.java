package dev.graft.apps.comet;

import static dev.graft.apps.harness.Plans.explain;
import static dev.graft.apps.harness.Sessions.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.data.Queries;
import dev.graft.apps.data.Tables;
import dev.graft.apps.harness.Build;
import dev.graft.apps.harness.Sessions;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The default model's choices at scale factor 1, on the Comet that has clear losers. */
@EnabledIfSystemProperty(named = "comet.version", matches = "0\\.12\\.0")
class DefaultModelIT {
  private static SparkSession session;

  @BeforeAll
  static void registerTables() throws IOException {
    session = set(Sessions.choosing(), "spark.sql.shuffle.partitions", 200);
    Tables.register(session, Build.DATA, 1);
  }

  @Test
  void keepsTheClearWinners() {
    String winners = "q1 q4 q5 q13 q14 q15 q17 q18 q21 decimal-divide wide-export window-rank";
    assertThat(decidedFor("Comet", winners)).containsExactly(winners.split(" "));
  }

  @Test
  void sendsBackAtLeastHalfOfTheClearLosers() {
    String losers =
        "q2 q10 q20 big-broadcast-many-tasks merge-join-condition narrow-selective nested-shuffle"
            + " range-repartition";
    assertThat(decidedFor("Spark", losers)).hasSizeGreaterThanOrEqualTo(4);
  }

  private static List<String> decidedFor(String engine, String names) {
    return List.of(names.split(" ")).stream()
        .filter(name -> explain(session.sql(Queries.text(name))).contains("Decision: " + engine))
        .toList();
  }
}
