package dev.graft.agent.spark.veto;

import dev.graft.agent.spark.SparkSessions;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.agent.spark.sink.OwnInput;
import dev.graft.engine.Candidate;
import dev.graft.engine.Veto;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.ShuffledJoin;

/**
 * Keeps an overwrite from reading its input any later than stock Comet does. The shuffles run
 * before the write deletes anything, and a broadcast join takes one away.
 */
public final class OwnInputVeto {
  private OwnInputVeto() {}

  /** Takes any candidate but stock Comet. */
  public static Optional<Veto> check(
      Candidate candidate, QueryExecution query, Optional<SparkPlan> stockPlan) {

    if ((candidate.rewritesPlan() || stockPlan.filter(OwnInputVeto::leavesAReadToAqe).isPresent())
        && OwnInput.mayBeOverwritten(query.optimizedPlan(), SparkSessions.stateOf(query))) {
      return Optional.of(
          Veto.of(
              candidate,
              Veto.Kind.OWN_INPUT,
              "the query may overwrite its own input, which could then be gone before it is read"));
    }
    // A stage that waits for a broadcast may lose its shuffle, and so become part of the last one.
    return candidate.rewritesPlan()
            && OwnInput.deletesFirst(query.optimizedPlan())
            && stockPlan.filter(OwnInputVeto::joinsInStage).isPresent()
        ? Optional.of(
            Veto.of(
                    candidate,
                    Veto.Kind.OWN_INPUT,
                    "a failure to read an input could come only after the target has been deleted")
                .asCaution())
        : Optional.empty();
  }

  /**
   * A stage that waits for another has not begun when AQE plans again. If it feeds a join, AQE may
   * drop its shuffle, going by sizes that differ from one candidate to the next.
   */
  private static boolean leavesAReadToAqe(SparkPlan plan) {
    return PlanNodes.operators(plan).stream()
        .filter(node -> PlanNodes.original(node) instanceof ShuffledJoin)
        .flatMap(OwnInputVeto::inputsOfStage)
        .filter(Exchange.class::isInstance)
        .map(shuffle -> inputsOfStage(shuffle).map(OwnInputVeto::isStage).distinct().count())
        .anyMatch(kindsOfInput -> kindsOfInput > 1);
  }

  private static boolean joinsInStage(SparkPlan plan) {
    SparkPlan node = PlanNodes.unwrap(plan);
    return PlanNodes.original(node) instanceof ShuffledJoin
        || (!(node instanceof Exchange)
            && PlanNodes.children(node).stream().anyMatch(OwnInputVeto::joinsInStage));
  }

  /** AQE also fills a cache as a stage of its own. */
  private static boolean isStage(SparkPlan input) {
    return input instanceof Exchange || PlanNodes.name(input).endsWith("InMemoryTableScan");
  }

  /** The nearest exchanges and sources below an operator. */
  private static Stream<SparkPlan> inputsOfStage(SparkPlan operator) {
    return PlanNodes.children(operator).stream()
        .map(PlanNodes::unwrap)
        .flatMap(
            child ->
                child instanceof Exchange || PlanNodes.children(child).isEmpty()
                    ? Stream.of(child)
                    : inputsOfStage(child));
  }
}
