package dev.graft.agent.spark.engine;

import dev.graft.agent.spark.SparkSessions;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/** Finds the lifecycle of a query, without keeping the query alive, and its running executions. */
final class QueryRegistry {
  private final SharedState shared;
  private final Map<QueryExecution, QueryLifecycle> byQuery =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final Map<Long, Execution> running = new ConcurrentHashMap<>();

  QueryRegistry(SharedState shared) {
    this.shared = shared;
  }

  QueryLifecycle of(QueryExecution query) {
    return byQuery.computeIfAbsent(query, unused -> new QueryLifecycle(shared));
  }

  Optional<QueryLifecycle> find(@Nullable Object query) {
    return Optional.ofNullable(byQuery.get(query));
  }

  Collection<Execution> executions() {
    return running.values();
  }

  void add(Execution execution) {
    running.put(execution.id, execution);
  }

  /** It stays listed until its settings are undone, so that a fault there is made up for later. */
  Optional<Execution> remove(long id) {
    Optional.ofNullable(running.get(id)).ifPresent(Execution::restoreSettings);
    return Optional.ofNullable(running.remove(id));
  }

  /** Removes those executions of this thread whose end an exception kept from being heard. */
  void removeLeftBehind() {
    running.values().stream()
        .filter(Execution::isLeftBehind)
        .forEach(execution -> remove(execution.id));
  }

  /** The execution that this thread of the driver works for. */
  Optional<Execution> current() {
    return running.isEmpty() || TaskContext.get() != null
        ? Optional.empty()
        : SparkSessions.activeContext()
            .map(context -> context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()))
            .map(id -> running.get(Long.valueOf(id)));
  }
}
