package dev.graft.agent.spark.history;

import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.SizeRecorder;
import dev.graft.engine.cardinality.MeasuredSizes;
import dev.graft.engine.history.HistoryLabels;
import dev.graft.engine.history.QueryDetails;
import dev.graft.engine.history.Run;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.apache.spark.sql.internal.SessionState;

/**
 * Collects what is stored of a run beside its times. It holds nothing that keeps the query alive.
 */
final class RunRecorder {
  private final SizeRecorder sizes;
  private final Fingerprinter fingerprinter;
  private final DoubleSupplier planningMillis;
  private volatile QueryDetails details;
  private volatile double laterMillis;

  /** Takes the details that planning has found. */
  RunRecorder(
      SizeRecorder sizes,
      Fingerprinter fingerprinter,
      QueryDetails details,
      DoubleSupplier planningMillis) {
    this.sizes = sizes;
    this.fingerprinter = fingerprinter;
    this.details = details;
    this.planningMillis = planningMillis;
  }

  void started(SparkListenerSQLExecutionStart start, SparkContext context) {
    details =
        details.toBuilder()
            .description(
                HistoryLabels.description(
                        Optional.ofNullable(context.getLocalProperty("spark.job.description")))
                    .orElse(""))
            .callSite(HistoryLabels.shortened(CallSites.of(start, context)))
            .application(context.applicationId())
            .executionId(start.executionId())
            .build();
  }

  Run withDetails(Run run) {
    return run.toBuilder()
        .details(Optional.of(details))
        .planningMillis(planningMillis.getAsDouble() + laterMillis)
        .build();
  }

  /** Adds what the executed plan shows. */
  Run ended(Run run, SparkListenerSQLExecutionEnd end) {
    QueryExecution query = end.qe();
    boolean writes = query.analyzed() instanceof Command;
    details =
        details.toBuilder()
            .action(writes ? "write" : ScalaReflection.optional(end.executionName()).orElse(""))
            .build();
    if (writes && details.rowFingerprints().isEmpty() && run.outcome() != Run.Outcome.CANCELLED) {
      addFingerprintsOfRows(query);
    }
    return run.toBuilder()
        .engine(CometFallbacks.engineOf(query.executedPlan()))
        .sizes(
            run.outcome() == Run.Outcome.FINISHED
                ? sizes.read(query.executedPlan())
                : MeasuredSizes.NONE)
        .build();
  }

  /** This optimizes the rows once more, so it is done only for a query's first write. */
  private void addFingerprintsOfRows(QueryExecution write) {
    long start = System.nanoTime();
    try {
      details = details.toBuilder().rowFingerprints(fingerprintsOfRows(write)).build();
    } catch (Exception e) {
      // The write may have replaced its own input. The run is recorded without them.
    }
    laterMillis = (System.nanoTime() - start) / 1e6;
  }

  /** Spark may have put a projection above the DataFrame, to give it the table's columns. */
  private List<String> fingerprintsOfRows(QueryExecution write) {
    SessionState session =
        (SessionState) SparkMethod.SESSION_STATE.call(SparkMethod.SPARK_SESSION.call(write));
    return SparkMethod.CHILDREN.list(write.analyzed(), LogicalPlan.class).stream()
        .flatMap(
            rows ->
                rows instanceof Project
                    ? Stream.of(rows, ((Project) rows).child())
                    : Stream.of(rows))
        .map(rows -> session.executePlan(rows, CommandExecutionMode.SKIP()).optimizedPlan())
        .map(
            optimized -> fingerprinter.fingerprint(fingerprinter.hash(optimized, write)).toString())
        .distinct()
        .collect(toList());
  }
}
