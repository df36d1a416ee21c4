package dev.graft.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.engine.DecisionBasis;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import dev.graft.engine.report.QueryReport;
import dev.graft.engine.report.ReportModel;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportPageTest {
  private final ReportModel model = new ReportModel();

  @Test
  void aLabelCannotBecomeMarkupOrATemplate() {
    add(1, "<script>{{choice}}", run("'><u>").outcome(Run.Outcome.FAILED));

    assertThat(ReportPage.of(model, "it's; rm x"))
        .contains("forget &#39;it&#39;\\&#39;&#39;s; rm x&#39; ")
        .contains("<b>&lt;script&gt;{{choice}}</b>", "1.5 s")
        .doesNotContain("<script>", "<u>", "a&\"b");
  }

  @Test
  void anEmptyReportSaysSo() {
    assertThat(ReportPage.of(model, "history"))
        .contains("Queries<b>0</b>", "No change of settings", "<p>Nothing.")
        .doesNotContain("What stays on Spark", "class='wrong'", "<details>");
  }

  @Test
  void aLongReportSaysWhatItLeavesOut() {
    for (int shape = 0; shape < 1200; shape++) {
      Run.Outcome outcome = shape < 60 ? Run.Outcome.FAILED : Run.Outcome.FINISHED;
      add(shape, "job", run("comet").outcome(outcome).engine("comet"));
    }

    String page = ReportPage.of(model, "history");
    assertThat(page)
        .containsSubsequence(
            "Queries<b>1,200</b>",
            "It saves no time.",
            " and 1,135 more",
            "The others are listed with their queries.",
            "These are the first 1,000.");
    assertThat(page.split("<li><b>job</b>", -1)).hasSize(51);
    assertThat(page.split("<details>", -1)).hasSize(1001);
  }

  private void add(long shape, String job, Run.Builder run) {
    QueryFingerprint query = QueryFingerprint.of(shape, 1);
    model.add(new QueryReport(QueryHistory.of(query, job, List.of("a&\"b"), List.of(run.build()))));
  }

  private static Run.Builder run(String candidate) {
    return Run.builder()
        .id("run")
        .startedAt(1)
        .candidate(candidate)
        .basis(DecisionBasis.ESTIMATE)
        .estimate(1)
        .threshold(1)
        .inputBytes(1)
        .millis(1500);
  }
}
