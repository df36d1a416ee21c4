package dev.graft.engine.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/**
 * The report, which the page and the JSON only render. It takes the queries one by one, and keeps
 * their totals and the few that matter most, so its memory is bounded.
 */
public final class ReportModel {
  /** A browser is slow with more charts than this. */
  private static final int MAX_QUERIES = 1000;

  private static final int MAX_GROUPS = 5000;

  public static final Comparator<Problem> GRAVEST_FIRST =
      comparing((Problem each) -> each.kind).thenComparingDouble(each -> -each.lostMillis);

  public final Totals totals = new Totals();

  /** Those that went wrong come first, and then those with the most time. */
  public final NavigableSet<QueryReport> queries =
      new TreeSet<>(
          comparing((QueryReport query) -> query.worst().orElse(Problem.Kind.VETO))
              .thenComparingDouble(query -> -query.millis)
              .thenComparing(query -> query.fingerprint));

  private final Map<Object, QueryGroup<Advice>> byAdvice = new HashMap<>();
  private final Map<Object, QueryGroup<String>> byReason = new HashMap<>();
  private int withoutDetails;

  public void add(QueryReport query) {
    queries.add(query);
    if (queries.size() > MAX_QUERIES) {
      queries.pollLast();
    }
    totals.queryCount++;
    totals.queriesGoneWrong += query.worst().isPresent() ? 1 : 0;
    totals.runCount += query.runs;
    totals.millis += query.millis;
    totals.net.add(query.net);
    withoutDetails += query.history.details().isPresent() ? 0 : 1;
    for (Advice each : query.advice) {
      addTo(byAdvice, Arrays.asList(each.title, each.lines), each, query, each.gainMillis);
    }
    query.fallbacks.stream()
        .collect(toMap(each -> each.reason, each -> each.millis, Double::sum))
        .forEach((reason, millis) -> addTo(byReason, reason, reason, query, millis));
  }

  public List<QueryGroup<Advice>> advice() {
    return byAdvice.values().stream()
        .sorted(
            comparing((QueryGroup<Advice> group) -> group.subject.gain)
                .thenComparingDouble(group -> -group.millis)
                .thenComparing(group -> group.subject.title))
        .collect(toList());
  }

  /** Comet's reasons for leaving operators to Spark, the costliest first. */
  public List<QueryGroup<String>> fallbacks() {
    return byReason.values().stream()
        .sorted(
            comparingDouble((QueryGroup<String> group) -> -group.millis)
                .thenComparing(group -> group.subject))
        .collect(toList());
  }

  /** What the report cannot say, because Graft 0.1.0 did not record it. */
  public Optional<String> gaps() {
    return withoutDetails == 0
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "Queries with runs in format 1 only: %,d. They lack their call site, the engine that ran, Comet's reasons, the classes of failures, the time of planning and advice on tuning. New runs have these",
                withoutDetails));
  }

  private static <T> void addTo(
      Map<Object, QueryGroup<T>> groups, Object key, T subject, QueryReport query, double millis) {
    if (groups.size() < MAX_GROUPS || groups.containsKey(key)) {
      groups.computeIfAbsent(key, unused -> new QueryGroup<>(subject)).add(query, millis);
    }
  }

  /** They cover all queries, also those that the model does not keep. */
  public static final class Totals {
    public int queryCount;
    int queriesGoneWrong;
    int runCount;
    double millis;
    final NetGain net = new NetGain();
  }
}
