package dev.graft.agent.spark.engine;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import dev.graft.agent.support.Log;
import dev.graft.engine.history.Verification;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.SparkEnv;
import org.apache.spark.metrics.source.Source;

/** What Graft counts in this JVM, as a source for the sinks of the driver's metrics system. */
final class EngineMetrics implements Source {
  private final MetricRegistry registry = new MetricRegistry();

  final Counter decisions = registry.counter("decisions");
  final Counter fallbacks = registry.counter("fallbacks");
  final Counter retries = registry.counter("retries");
  private final Counter verified = registry.counter("verified");
  private final Counter differing = registry.counter("differing");
  private final Counter inconclusive = registry.counter("inconclusive");
  final Counter estimatorFailures = registry.counter("estimatorFailures");
  final Counter decisionMicroseconds = registry.counter("decisionMicroseconds");

  private final Set<SparkEnv> registeredIn =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  Counter countOf(Verification.Verdict verdict) {
    return verdict == Verification.Verdict.VERIFIED
        ? verified
        : verdict == Verification.Verdict.DIFFERS ? differing : inconclusive;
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
}
