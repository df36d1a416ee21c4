package dev.graft.engine.decision;

import static dev.graft.engine.decision.NumberFormats.rows;
import static dev.graft.engine.decision.NumberFormats.time;

import dev.graft.api.Cost;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.engine.PlanEstimate;
import java.util.Optional;

/** An estimate, operator by operator. */
final class OperatorCostTable {
  private static final int MAX_INDENT = 20;
  private static final int NAME_WIDTH = 52;

  private final PlanEstimate estimate;

  OperatorCostTable(PlanEstimate estimate) {
    this.estimate = estimate;
  }

  String table() {
    StringBuilder text = new StringBuilder();
    decider().ifPresent(line -> text.append(line).append('\n'));
    text.append(line("Operator", "Rows", "Bytes", "Spark", "Comet", "Size"));
    appendTree(text, estimate.plan(), 0, "");
    return text.toString();
  }

  /** Names the operator that pulls hardest towards the preferred side of the threshold. */
  private Optional<String> decider() {
    double direction = estimate.preferred() == Engine.COMET ? 1 : -1;
    double strongest = 0;
    String line = null;
    for (Operator operator : estimate.plan().flatten()) {
      Cost cost = estimate.estimate().costOf(operator).orElse(Cost.of(0, 0));
      double pull = direction * (cost.spark() - cost.comet() * estimate.threshold());
      if (pull > strongest) {
        strongest = pull;
        line =
            String.format(
                "Decided by: %s (Spark %s, Comet %s)",
                operator.name(), time(cost.spark()), time(cost.comet()));
      }
    }
    return Optional.ofNullable(line);
  }

  private void appendTree(StringBuilder text, Operator operator, int depth, String label) {
    StringBuilder name = new StringBuilder();
    for (int level = 0; level < Math.min(depth, MAX_INDENT); level++) {
      name.append(' ');
    }
    Optional<Cost> cost = estimate.estimate().costOf(operator);
    text.append(
        line(
            name.append(label).append(operator.name()).toString(),
            rows(operator.rows()),
            rows(operator.bytes()),
            cost.map(known -> time(known.spark())).orElse("-"),
            cost.map(known -> time(known.comet())).orElse("-"),
            operator.isMeasured() ? "measured" : "estimated"));
    operator.subqueries().forEach(subquery -> appendTree(text, subquery, depth + 1, "subquery "));
    operator.inputs().forEach(input -> appendTree(text, input, depth + 1, ""));
  }

  private static String line(
      String name, String rows, String bytes, String spark, String comet, String size) {
    return String.format(
        "%-" + NAME_WIDTH + "s %15s %17s %14s %14s  %s\n", name, rows, bytes, spark, comet, size);
  }
}
