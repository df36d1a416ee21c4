package dev.graft.agent.spark.history;

import dev.graft.api.Operator;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.Run;
import org.apache.spark.sql.execution.QueryExecution;

/** Takes a query's fingerprint. It holds nothing that keeps the query alive. */
public final class Fingerprinter {
  private final String cometVersion;
  private final boolean hasComet;
  private final double inputBytes;

  /** Takes Comet's plan. */
  public Fingerprinter(Operator plan, String cometVersion) {
    this.cometVersion = cometVersion;
    this.hasComet = Operators.hasComet(plan);
    this.inputBytes = Run.inputBytesOf(plan);
  }

  public QueryFingerprint fingerprint(QueryExecution query) {
    return fingerprint(hash(query));
  }

  QueryFingerprint fingerprint(PlanHasher hashed) {
    return QueryFingerprint.of(hashed.hash, inputBytes);
  }

  PlanHasher hash(QueryExecution query) {
    // With Comet switched off, what runs under its name is Spark.
    return new PlanHasher(
        query.optimizedPlan(),
        query.sparkPlan().sparkContext().version() + " " + cometVersion + " " + hasComet);
  }
}
