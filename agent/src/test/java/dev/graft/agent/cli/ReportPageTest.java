package dev.graft.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.engine.DecisionBasis;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import dev.graft.engine.report.QueryReport;
import dev.graft.engine.report.ReportSummary;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportPageTest {
  @Test
  void aLabelCannotBecomeMarkup() throws IOException {
    Run run =
        Run.builder()
            .id("run")
            .startedAt(1)
            .candidate("<u>")
            .basis(DecisionBasis.PIN)
            .estimate(1)
            .threshold(1)
            .inputBytes(1)
            .outcome(Run.Outcome.FINISHED)
            .millis(1500)
            .build();
    QueryHistory history =
        QueryHistory.of(QueryFingerprint.of(1, 1), "<script>", List.of("a&\"b"), List.of(run));

    ReportSummary summary = new ReportSummary();
    summary.add(new QueryReport(history));

    assertThat(ReportPage.of(summary, "it's; rm x"))
        .contains("forget &#39;it&#39;\\&#39;&#39;s; rm x&#39; ")
        .contains("script", "1.5 s")
        .doesNotContain("<script>", "<u>", "a&\"b");
  }
}
