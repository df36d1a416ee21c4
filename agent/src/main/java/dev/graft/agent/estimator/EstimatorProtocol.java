package dev.graft.agent.estimator;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.graft.agent.support.GraftException;
import dev.graft.api.Cost;
import dev.graft.api.Estimate;
import dev.graft.api.Expression;
import dev.graft.api.Operator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON that an estimator in another process reads and writes. docs/extending.md defines it. */
final class EstimatorProtocol {
  private static final int VERSION = 1;

  private EstimatorProtocol() {}

  static String request(Operator spark, Operator comet, Estimate builtIn) {
    JsonObject costs = new JsonObject();
    costs.addProperty("spark", builtIn.total().spark());
    costs.addProperty("comet", builtIn.total().comet());
    JsonObject request = new JsonObject();
    request.addProperty("version", VERSION);
    request.add("builtIn", costs);
    request.add("spark", plan(spark));
    request.add("comet", plan(comet));
    return request.toString();
  }

  static Optional<Estimate> reply(String text) {
    JsonObject reply;
    try {
      reply = JsonParser.parseString(text).getAsJsonObject();
    } catch (JsonParseException | IllegalStateException e) {
      throw new GraftException("its reply is not a JSON object");
    }
    if (number(reply, "version") != VERSION) {
      throw new GraftException("its reply is not of version " + VERSION);
    }
    if (String.valueOf(reply.get("abstain")).equals("true")) {
      return Optional.empty();
    }
    return Optional.of(Estimate.of(Cost.of(number(reply, "spark"), number(reply, "comet"))));
  }

  private static double number(JsonObject reply, String name) {
    @Nullable JsonElement value = reply.get(name);
    boolean isNumber =
        value != null && value.isJsonPrimitive() && value.getAsJsonPrimitive().isNumber();
    if (value == null
        || !isNumber
        || value.getAsDouble() < 0
        || Double.isInfinite(value.getAsDouble())) {
      throw new GraftException("its reply has no number, 0 or more, in \"" + name + "\"");
    }
    return value.getAsDouble();
  }

  /** A flat list, so that no parser meets a depth that grows with the plan. */
  private static JsonArray plan(Operator root) {
    List<Operator> operators = root.flatten();
    Map<Operator, Integer> positions = new HashMap<>();
    operators.forEach(operator -> positions.put(operator, positions.size()));
    JsonArray plan = new JsonArray();
    for (Operator operator : operators) {
      JsonObject json = new JsonObject();
      json.addProperty("name", operator.name());
      json.addProperty("kind", operator.kind().name());
      json.addProperty("engine", operator.engine().name());
      json.addProperty("rows", operator.rows());
      json.addProperty("bytes", operator.bytes());
      json.addProperty("tasks", operator.tasks());
      json.addProperty("partitions", operator.partitions());
      json.addProperty("files", operator.files());
      json.addProperty("sizeUnknown", operator.isSizeUnknown());
      json.addProperty("measured", operator.isMeasured());
      Map<String, Integer> columns = new TreeMap<>();
      operator.columns().forEach(column -> columns.merge(column.type().name(), 1, Integer::sum));
      json.add("columns", counts(columns));
      Map<String, Integer> expressions = new TreeMap<>();
      operator.expressions().forEach(expression -> count(expression, expressions));
      json.add("expressions", counts(expressions));
      json.add("inputs", positionsOf(operator.inputs(), positions));
      json.add("subqueries", positionsOf(operator.subqueries(), positions));
      plan.add(json);
    }
    return plan;
  }

  private static void count(Expression expression, Map<String, Integer> counts) {
    counts.merge(expression.name(), 1, Integer::sum);
    expression.arguments().forEach(argument -> count(argument, counts));
  }

  private static JsonObject counts(Map<String, Integer> counts) {
    JsonObject json = new JsonObject();
    counts.forEach(json::addProperty);
    return json;
  }

  private static JsonArray positionsOf(List<Operator> operators, Map<Operator, Integer> positions) {
    JsonArray json = new JsonArray();
    operators.forEach(operator -> json.add(positions.get(operator)));
    return json;
  }
}
