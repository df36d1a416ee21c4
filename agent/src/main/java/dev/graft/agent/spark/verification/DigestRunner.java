package dev.graft.agent.spark.verification;

import dev.graft.engine.Candidate;
import dev.graft.engine.Veto;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;

/** Plans and runs parts of the query that is being verified. */
public interface DigestRunner {
  /** Takes what cuts the part out of the query's optimized plan. */
  SparkPlan plan(Candidate candidate, UnaryOperator<LogicalPlan> part);

  /** Runs the plan as it is, and returns the one row of its digest. */
  InternalRow digest(Candidate candidate, SparkPlan plan, DigestQuery digest);

  /** Why a run on Spark could fail the job. Takes Comet's plan if that has run, for its sizes. */
  Optional<Veto> vetoOfSpark(Optional<SparkPlan> executed);
}
