package dev.graft.spark;

import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.decision.Analysis;
import dev.graft.decision.Decision;
import dev.graft.decision.DecisionKeys;
import dev.graft.estimator.Estimators;
import dev.graft.log.Log;
import dev.graft.settings.Settings;
import java.util.Optional;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.QueryExecution$;
import org.apache.spark.sql.execution.SparkPlan;

/** Takes one query from its plan to a description, an estimate, a decision and the plan to run. */
final class Optimizer {
  private final QueryExecution query;
  private final Settings settings;

  Optimizer(QueryExecution query, Settings settings) {
    this.query = query;
    this.settings = settings;
  }

  /** The engine that Spark's own preparation is for, and that stays if anything goes wrong. */
  Engine firstEngine() {
    return settings.get(DecisionKeys.MODE).defaultEngine();
  }

  /** Returns the plan to run. If this throws, the choice is as it was. */
  SparkPlan finish(Choice choice, SparkPlan prepared) {
    Operator plan = PlanDescriber.describe(planFor(Engine.COMET, choice, prepared), settings);
    Optional<Estimate> estimate = Estimators.estimate(plan, settings);
    if (!estimate.isPresent()) {
      return prepared;
    }
    Decision decision = Decision.of(plan, estimate.get(), settings);
    SparkPlan chosen = planFor(decision.engine(), choice, prepared);
    Analysis analysis = new Analysis(decision);
    if (settings.get(DecisionKeys.LOG_DECISIONS)) {
      Log.info("graft query " + query.id() + "\n" + analysis.details());
    }
    choice.setAnalysis(analysis.summary());
    choice.setEngine(decision.engine());
    return chosen;
  }

  /**
   * Prepares the query afresh, exactly as Spark does, unless it was prepared for that engine. A
   * plan is never converted back: Comet's rules also rewrite joins, expressions and subqueries.
   */
  private SparkPlan planFor(Engine engine, Choice choice, SparkPlan prepared) {
    Engine first = choice.engine();
    if (engine == first) {
      return prepared;
    }
    choice.setEngine(engine);
    try {
      Object rules = Scala.get(query, "preparations", Object.class);
      return (SparkPlan)
          Scala.call(
              QueryExecution$.MODULE$, "prepareForExecution", rules, query.sparkPlan().clone());
    } finally {
      choice.setEngine(first);
    }
  }
}
