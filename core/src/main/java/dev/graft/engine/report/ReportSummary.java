package dev.graft.engine.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.graft.engine.history.QueryDetails;
import dev.graft.engine.history.QuerySavings;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * Takes the queries one by one, and keeps their totals and the few that matter most. Its memory is
 * bounded.
 */
public final class ReportSummary {
  /** A browser is slow with more charts than this. */
  private static final int MAX_QUERIES = 1000;

  private static final int MAX_GROUPS = 5000;

  /** Figures that each query has, and that add up. */
  @SuppressWarnings("ImmutableEnumChecker") // A method reference has no state.
  public enum Total {
    MILLIS("millis", QuerySavings::millis),
    SAVED("savedMillis", QuerySavings::savedMillis),
    ESTIMATED_SAVED("estimatedSavedMillis", QuerySavings::estimatedSavedMillis),
    WOULD_SAVE("wouldSaveMillis", QuerySavings::wouldSaveMillis),
    EXPLORING("exploringMillis", QuerySavings::exploringMillis),
    EXPLORING_EXTRA("exploringExtraMillis", QuerySavings::exploringExtraMillis);

    /** Its name in JSON. */
    public final String field;

    private final ToDoubleFunction<QuerySavings> millis;

    Total(String field, ToDoubleFunction<QuerySavings> millis) {
      this.field = field;
      this.millis = millis;
    }

    public double of(QuerySavings savings) {
      return millis.applyAsDouble(savings);
    }
  }

  private final Ranking<QueryReport> queries =
      new Ranking<>(
          MAX_QUERIES,
          comparing(
                  (QueryReport query) ->
                      query.hasGoneWrong() ? query.problems.get(0).kind() : Problem.Kind.VETO)
              .thenComparingDouble(query -> -query.savings.millis()));
  private final Map<List<Object>, QueryGroup<Advice>> advice = new HashMap<>();
  private final Map<String, QueryGroup<String>> fallbacks = new HashMap<>();
  private final Map<Total, Double> totals = new EnumMap<>(Total.class);
  private NetGain net = NetGain.NONE;
  private int count;
  private int goneWrong;
  private int withoutDetails;
  private long runs;

  public void add(QueryReport query) {
    queries.add(query);
    count++;
    goneWrong += query.hasGoneWrong() ? 1 : 0;
    withoutDetails += query.history.details().isPresent() ? 0 : 1;
    runs += query.history.runs().size();
    net = net.plus(query.net);
    for (Total total : Total.values()) {
      totals.merge(total, total.of(query.savings), Double::sum);
    }
    query.advice.forEach(
        each ->
            addTo(advice, Arrays.asList(each.title(), each.lines()), each, query, each.millis()));
    query.fallbacks().stream()
        .collect(toMap(QueryDetails.Fallback::reason, query::millisOf, Double::sum))
        .forEach((reason, millis) -> addTo(fallbacks, reason, reason, query, millis));
  }

  /** Those that went wrong come first, and then those with the most time. */
  public List<QueryReport> queries() {
    return queries.list();
  }

  public List<QueryGroup<Advice>> advice() {
    return advice.values().stream()
        .sorted(
            comparing((QueryGroup<Advice> group) -> group.subject.gain())
                .thenComparingDouble(group -> -group.millis())
                .thenComparing(group -> group.subject.title()))
        .collect(toList());
  }

  /** Comet's reasons for leaving operators to Spark, the costliest first. */
  public List<QueryGroup<String>> fallbacks() {
    return fallbacks.values().stream()
        .sorted(
            comparingDouble((QueryGroup<String> group) -> -group.millis())
                .thenComparing(group -> group.subject))
        .collect(toList());
  }

  public double total(Total total) {
    return totals.getOrDefault(total, 0.0);
  }

  public NetGain net() {
    return net;
  }

  public int count() {
    return count;
  }

  public int goneWrong() {
    return goneWrong;
  }

  public long runs() {
    return runs;
  }

  /** What the report cannot say, because Graft 0.1.0 did not record it. */
  public Optional<String> gaps() {
    return Optional.of(withoutDetails)
        .filter(old -> old > 0)
        .map(
            old ->
                String.format(
                    Locale.ROOT,
                    "Queries with runs in format 1 only: %,d. They lack their call site, the engine that ran, Comet's reasons, the classes of failures, the time of planning and advice on tuning. New runs have these",
                    old));
  }

  private static <K, T> void addTo(
      Map<K, QueryGroup<T>> groups, K key, T subject, QueryReport query, double millis) {
    if (groups.size() < MAX_GROUPS || groups.containsKey(key)) {
      groups.computeIfAbsent(key, unused -> new QueryGroup<>(subject)).add(query, millis);
    }
  }
}
