package dev.graft.agent.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.graft.engine.history.QueryHistory;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
}
