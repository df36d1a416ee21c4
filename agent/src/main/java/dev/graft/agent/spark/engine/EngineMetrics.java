package dev.graft.agent.spark.engine;

import static java.util.stream.Collectors.joining;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import dev.graft.agent.support.Log;
import dev.graft.engine.history.Verification;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.SparkEnv;
import org.apache.spark.metrics.source.Source;

/**
 * What Graft counts: for the sinks of the driver's metrics system, and for each application's
 * summary.
 */
final class EngineMetrics implements Source {
  /** In the order of the summary. */
  enum Count {
    QUERIES,
    ON_STOCK_COMET,
    WITH_SWITCHES,
    ON_SPARK,
    FAILED,
    RETRIED,
    VERIFIED,
    DIFFERING,
    INCONCLUSIVE
  }

  private final MetricRegistry registry = new MetricRegistry();
  final Counter decisions = registry.counter("decisions");
  final Counter fallbacks = registry.counter("fallbacks");
  final Counter retries = registry.counter("retries");
  final Counter estimatorFailures = registry.counter("estimatorFailures");
  final Counter decisionMicroseconds = registry.counter("decisionMicroseconds");

  private final Map<Count, Long> counts = new EnumMap<>(Count.class);
  private final Set<SparkEnv> registeredIn =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  EngineMetrics() {
    // A sink shows only the counters that exist when the source is registered.
    EnumSet.range(Count.VERIFIED, Count.INCONCLUSIVE)
        .forEach(count -> registry.counter(nameOf(count)));
  }

  synchronized void add(Count count) {
    counts.merge(count, 1L, Long::sum);
  }

  void add(Verification verification) {
    Count count =
        verification.differs()
            ? Count.DIFFERING
            : verification.verdict() == Verification.Verdict.VERIFIED
                ? Count.VERIFIED
                : Count.INCONCLUSIVE;
    add(count);
    registry.counter(nameOf(count)).inc();
  }

  /** Starts the next summary. An application in which Graft decided nothing has none. */
  synchronized Optional<String> takeSummary() {
    Optional<String> summary =
        counts.isEmpty()
            ? Optional.empty()
            : Optional.of(
                Arrays.stream(Count.values())
                    .map(count -> nameOf(count) + "=" + counts.getOrDefault(count, 0L))
                    .collect(joining(" ")));
    counts.clear();
    return summary;
  }

  /** Does nothing the second time in a {@code SparkContext}. */
  void register(Log log) {
    try {
      SparkEnv running = SparkEnv.get();
      if (registeredIn.add(running)) {
        running.metricsSystem().registerSource(this);
      }
    } catch (RuntimeException | LinkageError e) {
      log.exception("graft shows no metrics", e);
    }
  }

  @Override
  public String sourceName() {
    return "graft";
  }

  @Override
  public MetricRegistry metricRegistry() {
    return registry;
  }

  private static String nameOf(Count count) {
    return count.name().toLowerCase(Locale.ROOT);
  }
}
