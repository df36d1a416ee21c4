package dev.graft.agent.spark.history;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.OptimizedPlan;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.agent.spark.sink.Sinks;
import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.config.Settings;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.cost.CostCalculator;
import dev.graft.engine.history.HistoryLabels;
import dev.graft.engine.history.QueryDetails;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import scala.Option;

/**
 * Lists the operators that Comet has left to Spark, with the reasons that it has tagged them with.
 */
final class CometFallbacks {
  private static final int MAX_FALLBACKS = 30;

  /** Comet 1 has renamed its tag. */
  private static final List<String> TAGS =
      Arrays.asList("CometFallbackReasons", "CometExtensionInfo");

  private static final Pattern ONLY_FOLLOWS =
      Pattern.compile("(?i).*(child|children|input).* not .*(native|comet).*");

  private final DescribedPlan stock;
  private final Map<Operator, Reason> reasons = new HashMap<>();

  private CometFallbacks(DescribedPlan stock) {
    this.stock = stock;
  }

  static List<QueryDetails.Fallback> of(DescribedPlan stock, Settings coefficients) {
    CometFallbacks fallbacks = new CometFallbacks(stock);
    CostCalculator costs = new CostCalculator(coefficients::find);
    double total = costs.total(stock.root).comet();
    Map<List<String>, QueryDetails.Fallback> found = new LinkedHashMap<>();
    for (Operator operator : stock.operators) {
      if (fallbacks.isLeftToSpark(operator)) {
        Reason reason = fallbacks.reasonOf(operator);
        QueryDetails.Fallback one =
            QueryDetails.Fallback.of(
                operator.name(),
                reason.subject,
                reason.text,
                total > 0 ? costs.timeOf(operator) / total : 0);
        found.merge(Arrays.asList(one.operator(), one.reason()), one, CometFallbacks::sum);
      }
    }
    return found.values().stream()
        .sorted(comparingDouble(QueryDetails.Fallback::share).reversed())
        .limit(MAX_FALLBACKS)
        .collect(toList());
  }

  private static QueryDetails.Fallback sum(QueryDetails.Fallback one, QueryDetails.Fallback other) {
    return QueryDetails.Fallback.of(
        one.operator(), one.subject(), one.phrases(), one.share() + other.share());
  }

  /**
   * Whose operators a plan has. Comet's shuffle between Spark's operators does not make it Comet's.
   */
  static String engineOf(SparkPlan executed) {
    Set<Boolean> onComet =
        PlanNodes.operators(executed).stream()
            .filter(
                node ->
                    !(node instanceof Exchange
                        || node instanceof QueryStageExec
                        || node instanceof AQEShuffleReadExec
                        || Sinks.isWrite(node)))
            .map(PlanNodes::isComet)
            .collect(toSet());
    return onComet.size() > 1 ? "mixed" : onComet.contains(true) ? "comet" : "spark";
  }

  private boolean isLeftToSpark(Operator operator) {
    return operator.engine() == Engine.SPARK
        && operator.kind() != OperatorKind.REUSE
        && stock.node(operator).filter(node -> !Sinks.isWrite(node)).isPresent();
  }

  private Reason reasonOf(Operator operator) {
    Reason reason = reasons.get(operator);
    if (reason == null) {
      reason =
          stock
              .node(operator)
              .flatMap(CometFallbacks::tagged)
              .orElseGet(() -> inherited(operator).orElse(new Reason("", "")));
      reasons.put(operator, reason);
    }
    return reason;
  }

  private Optional<Reason> inherited(Operator operator) {
    return operator.inputs().stream()
        .map(
            input ->
                isLeftToSpark(input)
                    ? Optional.of(reasonOf(input))
                    : input.kind() == OperatorKind.TRANSITION || Operators.isShuffle(input)
                        ? inherited(input)
                        : Optional.<Reason>empty())
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }

  private static Optional<Reason> tagged(SparkPlan node) {
    // Comet copies a reason to all that lies above its subject, so the lowest is put last.
    Map<String, String> subjects = new TreeMap<>();
    textsOf(node).forEach(text -> subjects.put(text, PlanNodes.name(node)));
    for (Expression root : SparkMethod.EXPRESSIONS.list(node, Expression.class)) {
      for (Expression each : OptimizedPlan.flatten(root)) {
        textsOf(each).forEach(text -> subjects.put(text, ScalaReflection.className(each)));
      }
    }
    return subjects.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Reason(
                HistoryLabels.shortened(String.join(", ", new TreeSet<>(subjects.values()))),
                String.join("\n", subjects.keySet())));
  }

  private static Stream<String> textsOf(TreeNode<?> node) {
    return TAGS.stream()
        .map(tag -> node.getTagValue(new TreeNodeTag<Object>(tag)))
        .filter(Option::isDefined)
        .limit(1)
        .flatMap(found -> ScalaReflection.list(found.get(), String.class).stream())
        .filter(text -> !ONLY_FOLLOWS.matcher(text).matches());
  }

  /** Its text is Comet's, and may quote anything. */
  private static final class Reason {
    final String subject;
    final String text;

    Reason(String subject, String text) {
      this.subject = subject;
      this.text = text;
    }
  }
}
