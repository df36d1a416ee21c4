package dev.graft.agent.spark.engine;

import static java.util.Collections.singletonList;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.graft.agent.spark.FailureClassifier;
import dev.graft.agent.spark.verification.RowComparison;
import dev.graft.agent.support.Log;
import dev.graft.engine.Candidate;
import dev.graft.engine.Failure;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Verification;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.spark.sql.execution.QueryExecution;

/** Verifies a query's candidate, and reports and records the verdict. */
final class QueryVerifier {
  private final BiConsumer<QueryExecution, Candidate> pin;
  private final EngineMetrics metrics;
  private final Log log;

  /** Takes what makes one of Graft's own queries run on a given candidate. */
  QueryVerifier(BiConsumer<QueryExecution, Candidate> pin, EngineMetrics metrics, Log log) {
    this.pin = pin;
    this.metrics = metrics;
    this.log = log.about(Log.Topic.VERIFICATION);
  }

  /** It throws only if the query is cancelled, and then records nothing. */
  Verification verify(AdmittedQuery query, Candidate candidate, PendingVerification pending) {
    long startedAt = System.currentTimeMillis();
    long start = System.nanoTime();
    String name = "query " + pending.query;
    Verification verification =
        compare(query, candidate, name)
            .startedAt(startedAt)
            .candidate(candidate.name())
            .settings(pending.settings)
            .millis((double) NANOSECONDS.toMillis(System.nanoTime() - start))
            .build();
    pending.save.accept(
        QueryHistory.empty(pending.query).withVerifications(singletonList(verification)));
    metrics.countOf(verification.verdict()).inc();
    String line =
        "graft has checked "
            + name
            + " on "
            + candidate.displayName()
            + ": "
            + verification.description();
    if (verification.verdict() == Verification.Verdict.DIFFERS) {
      log.warn(line);
    } else {
      log.info(line);
    }
    return verification;
  }

  private Verification.Builder compare(AdmittedQuery query, Candidate candidate, String name) {
    try {
      return new RowComparison(
              query.execution.optimizedPlan(), candidate, new DigestExecution(query, name, pin))
          .run();
    } catch (Throwable e) {
      Optional<Failure> failure = FailureClassifier.of(e);
      if (!failure.isPresent()) {
        throw e;
      }
      log.exception("graft could not verify a query, so it runs as it would have", e);
      return RowComparison.inconclusive("the comparison failed " + failure.get().description());
    }
  }
}
