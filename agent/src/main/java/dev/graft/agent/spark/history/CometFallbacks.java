package dev.graft.agent.spark.history;

import static java.util.Collections.singletonList;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.DescribedPlan;
import dev.graft.agent.spark.plan.PlanNodes;
import dev.graft.agent.spark.veto.OptimizedPlan;
import dev.graft.agent.support.Exceptions;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.config.Settings;
import dev.graft.engine.cardinality.Operators;
import dev.graft.engine.cost.CostCalculator;
import dev.graft.engine.history.HistoryLabels;
import dev.graft.engine.history.QueryDetails;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.datasources.v2.V2TableWriteExec;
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

  private static final Pattern QUOTED_OR_ID = Pattern.compile("(?<!\\w)'[^']*'|\"[^\"]*\"|#\\d+L?");
  private static final Pattern ONLY_FOLLOWS =
      Pattern.compile("(?i).*(child|children|input).* not .*(native|comet).*");
  private static final List<String> KEYWORDS = Arrays.asList("true", "false", "null");

  private final DescribedPlan stock;
  private final List<String> literals;
  private final Map<Operator, String> reasons = new HashMap<>();

  private CometFallbacks(DescribedPlan stock, List<String> literals) {
    this.stock = stock;
    this.literals =
        literals.stream()
            .filter(literal -> literal.length() > 1 && !KEYWORDS.contains(literal))
            .distinct()
            .sorted(comparingInt(String::length).reversed())
            .collect(toList());
  }

  /** Takes the query's literals, which Comet's reasons may quote. */
  static List<QueryDetails.Fallback> of(
      DescribedPlan stock, Settings coefficients, List<String> literals) {
    CometFallbacks fallbacks = new CometFallbacks(stock, literals);
    CostCalculator costs = new CostCalculator(coefficients::find);
    double total = costs.total(stock.root).comet();
    Map<List<String>, Double> shares = new LinkedHashMap<>();
    for (Operator operator : stock.operators) {
      if (fallbacks.isLeftToSpark(operator)) {
        shares.merge(
            Arrays.asList(operator.name(), fallbacks.reasonOf(operator)),
            total > 0 ? costs.timeOf(operator) / total : 0,
            Double::sum);
      }
    }
    return shares.entrySet().stream()
        .map(
            each ->
                QueryDetails.Fallback.of(
                    each.getKey().get(0), each.getKey().get(1), each.getValue()))
        .sorted(comparingDouble(QueryDetails.Fallback::share).reversed())
        .limit(MAX_FALLBACKS)
        .collect(toList());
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
                        || isWrite(node)))
            .map(PlanNodes::isComet)
            .collect(toSet());
    return onComet.size() > 1 ? "mixed" : onComet.contains(true) ? "comet" : "spark";
  }

  /** Spark writes the rows on either engine. */
  private static boolean isWrite(SparkPlan node) {
    return node instanceof DataWritingCommandExec
        || node instanceof V2TableWriteExec
        || PlanNodes.name(node).equals("WriteFiles");
  }

  private boolean isLeftToSpark(Operator operator) {
    return operator.engine() == Engine.SPARK
        && operator.kind() != OperatorKind.REUSE
        && stock.node(operator).filter(node -> !isWrite(node)).isPresent();
  }

  private String reasonOf(Operator operator) {
    String reason = reasons.get(operator);
    if (reason == null) {
      reason =
          stock
              .node(operator)
              .map(this::tagged)
              .filter(own -> !own.isEmpty())
              .orElseGet(() -> inherited(operator).orElse("Comet gives no reason"));
      reasons.put(operator, reason);
    }
    return reason;
  }

  private Optional<String> inherited(Operator operator) {
    return operator.inputs().stream()
        .map(
            input ->
                isLeftToSpark(input)
                    ? Optional.of(reasonOf(input))
                    : input.kind() == OperatorKind.TRANSITION || Operators.isShuffle(input)
                        ? inherited(input)
                        : Optional.<String>empty())
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }

  private String tagged(SparkPlan node) {
    List<TreeNode<?>> tagged = new ArrayList<>(singletonList(node));
    SparkMethod.EXPRESSIONS
        .list(node, Expression.class)
        .forEach(root -> tagged.addAll(OptimizedPlan.flatten(root)));
    return HistoryLabels.shortened(
        tagged.stream()
            .flatMap(
                each ->
                    TAGS.stream()
                        .map(tag -> each.getTagValue(new TreeNodeTag<Object>(tag)))
                        .filter(Option::isDefined)
                        .limit(1))
            .flatMap(found -> ScalaReflection.list(found.get(), String.class).stream())
            .filter(reason -> !ONLY_FOLLOWS.matcher(reason).matches())
            .map(this::withoutLiterals)
            .distinct()
            .sorted()
            .collect(joining("; ")));
  }

  private String withoutLiterals(String reason) {
    String text = reason;
    for (String literal : literals) {
      text =
          text.contains(literal)
              ? text.replaceAll("(?<![\\w.])" + Pattern.quote(literal) + "(?!\\w)", "?")
              : text;
    }
    return Exceptions.firstLine(QUOTED_OR_ID.matcher(text).replaceAll(""));
  }
}
