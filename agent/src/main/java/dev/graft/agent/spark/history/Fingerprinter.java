package dev.graft.agent.spark.history;

import dev.graft.api.Operator;
import dev.graft.config.Settings;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.history.HistoryKeys;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.Run;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;

/** Takes a query's fingerprint. It holds nothing that keeps the query alive. */
public final class Fingerprinter {
  final Optional<String> name;
  final double inputBytes;
  private final String cometVersion;
  private final boolean hasComet;

  /**
   * Takes Comet's plan with estimated sizes, because measured ones would change the fingerprint.
   */
  public Fingerprinter(Operator plan, String cometVersion, Settings settings) {
    this.cometVersion = cometVersion;
    this.hasComet = Operators.hasComet(plan);
    this.inputBytes = Run.inputBytesOf(plan);
    this.name = settings.find(HistoryKeys.QUERY_NAME).filter(given -> !given.isEmpty());
  }

  public QueryFingerprint fingerprint(QueryExecution query) {
    return fingerprint(hash(query.optimizedPlan(), query));
  }

  QueryFingerprint fingerprint(PlanHasher hashed) {
    return QueryFingerprint.of(hashed.hash, inputBytes);
  }

  /** The fingerprint that Graft 0.1.0 gives the query. */
  QueryFingerprint released(QueryExecution query) {
    return QueryFingerprint.of(
        PlanHasher.released(query.optimizedPlan(), versions(query)), inputBytes);
  }

  PlanHasher hash(LogicalPlan optimized, QueryExecution query) {
    return PlanHasher.of(optimized, versions(query), name);
  }

  private String versions(QueryExecution query) {
    // With Comet switched off, what runs under its name is Spark.
    return query.sparkPlan().sparkContext().version() + " " + cometVersion + " " + hasComet;
  }
}
