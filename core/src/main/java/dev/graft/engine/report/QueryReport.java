package dev.graft.engine.report;

import static java.util.Collections.emptyList;

import dev.graft.engine.history.QueryDetails;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.QuerySavings;
import dev.graft.engine.history.Run;
import java.util.List;
import java.util.stream.Stream;

/** All that the report says of one query. */
public final class QueryReport {
  public final QueryHistory history;
  public final QuerySavings savings;
  public final NetGain net;
  public final List<Problem> problems;
  public final List<Advice> advice;

  /** Takes a history that has a run. */
  public QueryReport(QueryHistory history) {
    this.history = history;
    savings = new QuerySavings(history);
    net = NetGain.of(savings);
    problems = Problem.of(history);
    advice = Advice.of(savings, problems);
  }

  /** What an operator is likeliest to know it by. */
  public String label() {
    return history
        .details()
        .flatMap(
            details ->
                Stream.of(
                        details.name(),
                        details.description(),
                        details.writes().isEmpty() ? "" : "Write to " + details.writes(),
                        details.callSite())
                    .filter(text -> !text.isEmpty())
                    .findFirst())
        .orElse(history.job());
  }

  /** Whose operators ran last. It is empty if that is not known. */
  public String engine() {
    return history.runs().stream()
        .map(Run::engine)
        .filter(engine -> !engine.isEmpty())
        .reduce("", (earlier, later) -> later);
  }

  public List<QueryDetails.Fallback> fallbacks() {
    return history.details().map(QueryDetails::fallbacks).orElse(emptyList());
  }

  /** The estimated time of such an operator in the runs on stock Comet. */
  public double millisOf(QueryDetails.Fallback fallback) {
    return fallback.share() * Advice.millisOnStock(history);
  }

  /** A veto only keeps a query as it was, so it does not count. */
  public boolean hasGoneWrong() {
    return problems.stream().anyMatch(problem -> problem.kind() != Problem.Kind.VETO);
  }
}
