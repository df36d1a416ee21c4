package dev.graft.apps.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Output;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dgenerated=2000} runs more, and {@code -Dseed} others. */
@EnabledIfSystemProperty(named = "thorough", matches = "true")
class SameAnswersIT {
  @Test
  void underAnyDecisionTheRowsAreSparksOrComets(@TempDir Path directory) throws Exception {
    int count = Integer.getInteger("generated", 30);
    ForkedJvm jvm = new ForkedJvm(directory).withAgent().conf("spark.graft.history.dir", "history");
    RandomQueries.CANDIDATES.forEach(
        (name, pair) -> jvm.conf("spark.graft.candidate." + name, pair));

    Output job = jvm.run(RandomQueries.class, System.getProperty("seed", "0"), "" + count);

    List<String> candidates =
        new HistoryFiles(directory.resolve("history"), "")
            .runs("id", "candidate").stream()
                .filter(run -> !run.startsWith("planted"))
                .map(run -> run.replaceAll(".* |@.*", ""))
                .toList();
    System.out.println("Answers " + tally(job.out()) + ", candidates " + tally(candidates));
    assertThat(job.out())
        .hasSize(count)
        .isSubsetOf("Spark's", "Comet's", "Comet's, with the candidate", "empty");
    assertThat(job.out()).filteredOn("empty"::equals).hasSizeLessThan(count / 4);
    assertThat(candidates)
        .contains("spark", "comet")
        .containsAnyElementsOf(RandomQueries.CANDIDATES.keySet());
    assertThat(job.log()).noneMatch(line -> line.startsWith("WARN"));
  }

  private static Map<String, Long> tally(List<String> words) {
    return words.stream()
        .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()));
  }
}
