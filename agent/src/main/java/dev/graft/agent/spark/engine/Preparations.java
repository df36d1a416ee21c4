package dev.graft.agent.spark.engine;

import dev.graft.engine.Candidate;
import java.lang.ref.WeakReference;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.sql.execution.adaptive.AdaptiveExecutionContext;

/**
 * The candidate that each preparation of one query was made for. A preparation has a context of its
 * own, which AQE and late subqueries carry. This is a list, because all contexts of one query are
 * equal.
 */
final class Preparations {
  private final List<Map.Entry<WeakReference<AdaptiveExecutionContext>, Candidate>> all =
      new CopyOnWriteArrayList<>();

  void register(AdaptiveExecutionContext context, Candidate candidate) {
    all.add(new SimpleImmutableEntry<>(new WeakReference<>(context), candidate));
  }

  @SuppressWarnings("ReferenceEquality")
  Optional<Candidate> candidateOf(AdaptiveExecutionContext context) {
    for (Map.Entry<WeakReference<AdaptiveExecutionContext>, Candidate> each : all) {
      if (each.getKey().get() == context) {
        return Optional.of(each.getValue());
      }
    }
    return Optional.empty();
  }

  boolean isEmpty() {
    return all.isEmpty();
  }
}
