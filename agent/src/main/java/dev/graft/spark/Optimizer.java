package dev.graft.spark;

import dev.graft.api.Engine;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.cost.CostKeys;
import dev.graft.cost.CostModel;
import dev.graft.decision.Analysis;
import dev.graft.decision.Decision;
import dev.graft.decision.DecisionKeys;
import dev.graft.estimator.Estimators;
import dev.graft.log.Log;
import dev.graft.settings.Settings;
import java.util.EnumMap;
import java.util.Map;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.QueryExecution$;
import org.apache.spark.sql.execution.SparkPlan;

/** Takes one query from its plan to a description, an estimate, a decision and the plan to run. */
final class Optimizer {
  private final QueryExecution query;
  private final Settings settings;
  private final Map<Engine, SparkPlan> plans = new EnumMap<>(Engine.class);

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
    plans.put(choice.engine(), prepared);
    Operator comet = describe(Engine.COMET, choice);
    Estimate builtIn = new CostModel(settings).estimate(comet);
    Decision decision =
        settings
            .find(DecisionKeys.ESTIMATOR)
            .filter(any -> !settings.get(DecisionKeys.MODE).pins())
            .map(Estimators::named)
            .flatMap(
                external ->
                    external
                        .estimate(
                            () -> describe(Engine.SPARK, choice),
                            comet,
                            builtIn,
                            settings.get(DecisionKeys.ESTIMATOR_DEADLINE))
                        .map(own -> Decision.of(comet, own, external.name(), settings)))
            .orElseGet(() -> Decision.of(comet, builtIn, "built in", settings));
    SparkPlan chosen = planFor(decision.engine(), choice);
    Analysis analysis = new Analysis(decision);
    if (settings.get(DecisionKeys.LOG_DECISIONS)) {
      Log.info("graft query " + query.id() + "\n" + analysis.details());
    }
    choice.setAnalysis(analysis.summary());
    choice.setEngine(decision.engine());
    return chosen;
  }

  private Operator describe(Engine engine, Choice choice) {
    return PlanDescriber.describe(
        planFor(engine, choice), settings.get(CostKeys.DEFAULT_ROW_COUNT));
  }

  private SparkPlan planFor(Engine engine, Choice choice) {
    return plans.computeIfAbsent(engine, missing -> prepare(missing, choice));
  }

  /**
   * Prepares the query afresh, exactly as Spark does. A plan is never converted back: Comet's rules
   * also rewrite joins, expressions and subqueries.
   */
  private SparkPlan prepare(Engine engine, Choice choice) {
    Engine first = choice.engine();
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
