package dev.graft.agent.estimator;

import static java.util.stream.Collectors.toList;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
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

/** The JSON that an estimator in another process reads and writes. docs/extending.md defines it. */
final class EstimatorProtocol {
  private static final int VERSION = 1;

  private static final Gson GSON =
      new GsonBuilder().disableHtmlEscaping().serializeSpecialFloatingPointValues().create();

  private EstimatorProtocol() {}

  static String request(Operator spark, Operator comet, Estimate builtIn) {
    return GSON.toJson(new Request(spark, comet, builtIn));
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
    JsonElement value = reply.get(name);
    boolean isNumber = value instanceof JsonPrimitive && ((JsonPrimitive) value).isNumber();
    double number = isNumber ? reply.get(name).getAsDouble() : -1;
    if (number < 0 || Double.isInfinite(number)) {
      throw new GraftException("its reply has no number, 0 or more, in \"" + name + "\"");
    }
    return number;
  }

  static final class Request {
    final int version = VERSION;
    final Cost builtIn;
    final List<Node> spark;
    final List<Node> comet;

    Request(Operator spark, Operator comet, Estimate builtIn) {
      this.builtIn = builtIn.total();
      this.spark = plan(spark);
      this.comet = plan(comet);
    }

    /** A flat list, so that no parser meets a depth that grows with the plan. */
    private static List<Node> plan(Operator root) {
      List<Operator> operators = root.flatten();
      Map<Operator, Integer> positions = new HashMap<>();
      operators.forEach(operator -> positions.put(operator, positions.size()));
      return operators.stream().map(operator -> new Node(operator, positions)).collect(toList());
    }
  }

  static final class Node {
    final String name;
    final String kind;
    final String engine;
    final double rows;
    final double bytes;
    final double tasks;
    final double partitions;
    final double files;
    final boolean sizeUnknown;
    final boolean measured;
    final Map<String, Integer> columns = new TreeMap<>();
    final Map<String, Integer> expressions = new TreeMap<>();
    final List<Integer> inputs;
    final List<Integer> subqueries;

    Node(Operator operator, Map<Operator, Integer> positions) {
      name = operator.name();
      kind = operator.kind().name();
      engine = operator.engine().name();
      rows = operator.rows();
      bytes = operator.bytes();
      tasks = operator.tasks();
      partitions = operator.partitions();
      files = operator.files();
      sizeUnknown = operator.isSizeUnknown();
      measured = operator.isMeasured();
      inputs = operator.inputs().stream().map(positions::get).collect(toList());
      subqueries = operator.subqueries().stream().map(positions::get).collect(toList());
      operator.columns().forEach(column -> columns.merge(column.type().name(), 1, Integer::sum));
      operator.expressions().forEach(this::count);
    }

    private void count(Expression expression) {
      expressions.merge(expression.name(), 1, Integer::sum);
      expression.arguments().forEach(this::count);
    }
  }
}
