package dev.graft.engine.report;

import static java.util.stream.Collectors.toList;

import dev.graft.engine.history.QueryDetails;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.QuerySavings;
import dev.graft.engine.history.Run;
import dev.graft.engine.history.Verification;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** All that the report says of one query. */
public final class QueryReport {
  public final transient QueryHistory history;

  final String fingerprint;
  final String label;
  final String job;
  final List<String> tables;
  final String choice;

  /** Whose operators ran last. */
  public final Optional<String> engine;

  final Optional<String> pin;
  final String reason;
  final boolean wouldChange;
  final int runs;
  final double millis;
  final NetGain net;
  public final List<Problem> problems;
  final List<Advice> advice;
  final List<Fallback> fallbacks;
  final List<Check> verifications;

  /** Takes a history that has a run. */
  public QueryReport(QueryHistory history) {
    this.history = history;
    QuerySavings savings = new QuerySavings(history);
    fingerprint = history.query().toString();
    label = labelOf(history);
    job = history.job();
    tables = history.tables();
    choice = savings.choice();
    engine =
        history.runs().stream()
            .map(Run::engine)
            .filter(name -> !name.isEmpty())
            .reduce((earlier, later) -> later);
    pin = history.pin();
    reason = savings.reason();
    wouldChange = savings.wouldChange();
    runs = history.runs().size();
    millis = savings.millis();
    net = new NetGain(savings);
    problems = Problem.of(savings);
    advice = Advice.of(savings, problems);
    fallbacks =
        detailsOf(history).fallbacks().stream()
            .map(each -> new Fallback(each, savings.millisOnStock()))
            .collect(toList());
    verifications = history.verifications().stream().map(Check::new).collect(toList());
  }

  /** They are blank for a history in format 1. */
  public static QueryDetails detailsOf(QueryHistory history) {
    return history.details().orElseGet(() -> QueryDetails.builder().build());
  }

  /** What an operator is likeliest to know a query by. */
  public static String labelOf(QueryHistory history) {
    QueryDetails details = detailsOf(history);
    String write = details.writes().isEmpty() ? "" : "Write to " + details.writes();
    return Stream.of(details.name(), details.description(), write, details.callSite())
        .filter(text -> !text.isEmpty())
        .findFirst()
        .orElse(history.job());
  }

  /** The gravest thing that went wrong. A veto only keeps a query as it was, and does not count. */
  Optional<Problem.Kind> worst() {
    return problems.stream().filter(each -> !each.isVeto()).map(each -> each.kind).findFirst();
  }

  /** An operator that stock Comet leaves to Spark, with its estimated time in the runs there. */
  static final class Fallback {
    final String operator;
    final String reason;
    final double millis;

    Fallback(QueryDetails.Fallback fallback, double millisOnStock) {
      operator = fallback.operator();
      reason = fallback.reason();
      millis = fallback.share() * millisOnStock;
    }
  }

  /** One comparison of rows. */
  static final class Check {
    final String candidate;
    final Verification.Verdict verdict;
    final String description;
    final Instant date;

    Check(Verification verification) {
      candidate = verification.candidate();
      verdict = verification.verdict();
      description = verification.description();
      date = Instant.ofEpochMilli(verification.startedAt());
    }
  }
}
