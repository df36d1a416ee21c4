package dev.graft.agent.spark.veto;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.plan.OptimizedPlan;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.engine.Candidate;
import dev.graft.engine.Veto;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/** Finds the features of Comet that a plan without Comet's rules cannot run, or cannot undo. */
public final class CometOnlyFeatures {
  /** It throws if Spark evaluates it. */
  private static final String NATIVE_UDF = "org.apache.comet.udf.NativeUdfCall";

  /** An Iceberg that is patched for Comet picks Comet's reader by itself. */
  private static final String COMET_READER = "org.apache.comet.parquet.SupportsComet";

  private CometOnlyFeatures() {}

  /** Takes any candidate but stock Comet, and its plan, which shows what a later Comet may add. */
  public static Optional<Veto> check(Candidate candidate, QueryExecution query, SparkPlan plan) {
    Optional<String> reason = find(new OptimizedPlan(query.optimizedPlan()), query.sparkPlan());
    if (!reason.isPresent() && !candidate.isOnComet()) {
      reason =
          PlanNodes.operators(plan).stream()
              .filter(PlanNodes::isComet)
              .findFirst()
              .map(CometOnlyFeatures::plannedOutsideRules);
    }
    return reason.map(found -> Veto.of(candidate, Veto.Kind.UNSUPPORTED, found));
  }

  /** Takes the physical plan as it is before Comet's rules have seen it. */
  private static Optional<String> find(OptimizedPlan optimized, SparkPlan unprepared) {
    if (optimized.expressions.stream()
        .anyMatch(each -> each.getClass().getName().equals(NATIVE_UDF))) {
      return Optional.of("only Comet can run its native UDF");
    }
    for (SparkPlan operator : PlanNodes.operators(unprepared)) {
      // Comet's Iceberg writer comes from a planner strategy, which a fallback does not skip.
      if (PlanNodes.isComet(operator)) {
        return Optional.of(plannedOutsideRules(operator));
      }
      if (operator instanceof BatchScanExec && usesCometReader(((BatchScanExec) operator).scan())) {
        return Optional.of("its table format reads through Comet");
      }
    }
    return Optional.empty();
  }

  private static String plannedOutsideRules(SparkPlan operator) {
    return "Comet has planned " + ScalaReflection.className(operator) + " outside its rules";
  }

  private static boolean usesCometReader(Object scan) {
    for (Class<?> type = scan.getClass(); type != null; type = type.getSuperclass()) {
      if (Arrays.stream(type.getInterfaces())
          .anyMatch(each -> each.getName().equals(COMET_READER))) {
        return true;
      }
    }
    return false;
  }
}
