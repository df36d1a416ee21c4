package dev.graft.agent.spark.engine;

import dev.graft.agent.spark.history.HistoryManager;
import dev.graft.agent.support.Log;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.spark.sql.execution.QueryExecution;
import org.jspecify.annotations.Nullable;

/** The state of each query that is still alive. */
final class QueryStates {
  private final Map<QueryExecution, QueryState> states =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final HistoryManager histories;
  private final Log log;

  QueryStates(HistoryManager histories, Log log) {
    this.histories = histories;
    this.log = log;
  }

  QueryState of(QueryExecution query) {
    return states.computeIfAbsent(query, unused -> new QueryState());
  }

  Optional<QueryState> find(@Nullable Object query) {
    return Optional.ofNullable(states.get(query));
  }

  Optional<DecisionSummary> choiceOf(@Nullable Object query) {
    return find(query).flatMap(QueryState::choice);
  }

  /** Drops the query's choice and its plan, and prepares it afresh. */
  void decideAgain(QueryExecution query) {
    histories.forgetPlan(query);
    of(query).setChoice(null);
    try {
      QueryExecutions.replacePlan(query);
    } catch (Throwable e) {
      log.exception("graft could not plan a query again, so it keeps its earlier plan", e);
    }
  }
}
