package dev.graft.agent.store;

import static dev.graft.agent.store.Histories.QUERY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.graft.engine.DecisionBasis;
import dev.graft.engine.history.Exclusions;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.VerdictKey;
import dev.graft.engine.history.Verdicts;
import dev.graft.engine.history.Verification;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalHistoryDirectoryTest extends HistoryDirectoryContract {
  @TempDir File temporary;

  @Override
  Path newRoot() {
    return new Path(temporary.toURI());
  }

  @Test
  void aHistoryOfTheFirstReleaseOpensWhole() throws IOException {
    List<QueryHistory> histories = new ArrayList<>();
    try (HistoryDirectory released =
        HistoryDirectory.open(
            "src/test/resources/released-0.1.0", new Configuration(), warning -> fail(warning))) {
      released.forEach("", histories::add, share -> {});
    }
    assertThat(histories)
        .singleElement()
        .satisfies(
            history -> {
              assertThat(history.job()).isEqualTo("nightly");
              assertThat(history.runs())
                  .map(run -> run.basis() + " " + run.candidate() + " " + run.outcome())
                  .containsExactly(
                      "ESTIMATE comet FINISHED",
                      "ESTIMATE comet FINISHED",
                      "ESTIMATE comet FINISHED",
                      "TRIAL spark FINISHED",
                      "HISTORY comet FINISHED",
                      "HISTORY comet FINISHED");
            });
  }

  @Test
  void aHistoryOfTheSecondReleaseOpensWholeAndOutlivesASave() throws IOException {
    FileUtils.copyDirectory(new File("src/test/resources/released-0.2.0"), temporary);
    List<QueryHistory> histories = new ArrayList<>();
    try (HistoryDirectory released =
        HistoryDirectory.open(temporary.getPath(), new Configuration(), warning -> fail(warning))) {
      released.forEach("", histories::add, share -> {});
      for (QueryHistory each : histories) {
        released.save(QueryHistory.empty(each.query()));
        assertThat(released.read(each.query())).isEqualTo(each);
      }
    }

    assertThat(histories).map(history -> history.runs().size()).containsExactly(2, 8, 1);
    assertThat(Exclusions.ofComet(histories.get(0).runs()))
        .get()
        .asString()
        .contains("IllegalStateException");
    assertThat(histories.get(1).runs())
        .filteredOn(run -> run.basis() == DecisionBasis.TRIAL)
        .hasSize(2);
    assertThat(histories.get(1).pin()).contains("spark");
    assertThat(histories.get(1).sizes().byKey()).isNotEmpty();
    Verification stored = histories.get(2).verifications().get(0);
    assertThat(
            new Verdicts(histories.get(2), VerdictKey.of(stored.key().settings(), 7), true)
                .of("comet"))
        .get()
        .matches(Verification::differs);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatIsReplacedWhileItIsListedIsNotTakenForNone(boolean readsAll) throws IOException {
    try (HistoryDirectory writer =
            HistoryDirectory.open(
                temporary.getPath(), new Configuration(), warning -> fail(warning));
        RawLocalFileSystem overtaken =
            new RawLocalFileSystem() {
              private boolean isReplaced;

              @Override
              public FileStatus getFileStatus(Path file) throws IOException {
                if (!isReplaced && file.getName().endsWith(".json")) {
                  isReplaced = true;
                  writer.save(Histories.of(QUERY, "two"));
                }
                return super.getFileStatus(file);
              }
            }) {
      overtaken.initialize(URI.create("file:///"), new Configuration());
      writer.save(Histories.of(QUERY, "one"));
      HistoryDirectory reader =
          new HistoryDirectory(overtaken, newRoot(), warning -> fail(warning));

      List<QueryHistory> histories = new ArrayList<>();
      if (readsAll) {
        reader.forEach("", histories::add, share -> {});
      } else {
        histories.add(reader.read(QUERY));
      }
      assertThat(histories).flatMap(Histories::ids).containsExactly("one", "two");
    }
  }
}
