package com.acme.estimator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Adds a fixed price to each of Comet's shuffles, and leaves other queries to Graft. */
public final class ExampleServer {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final double NANOSECONDS_PER_SHUFFLE = 1e9;

  private ExampleServer() {}

  /** Takes the port. */
  public static void main(String[] arguments) throws IOException {
    int port = Integer.parseInt(arguments[0]);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    serve(server);
    server.start();
    System.out.println("Listening on " + server.getAddress());
  }

  public static HttpContext serve(HttpServer server) {
    return server.createContext("/", ExampleServer::handle);
  }

  private static void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] reply = JSON.writeValueAsBytes(estimate(JSON.readTree(exchange.getRequestBody())));
      exchange.sendResponseHeaders(200, reply.length);
      exchange.getResponseBody().write(reply);
    }
  }

  private static JsonNode estimate(JsonNode request) {
    int shuffles = 0;
    for (JsonNode operator : request.path("comet")) {
      if (operator.path("kind").asText().endsWith("EXCHANGE")
          && operator.path("engine").asText().equals("COMET")) {
        shuffles++;
      }
    }
    ObjectNode reply = JSON.createObjectNode().put("version", 1);
    if (request.path("version").asInt() != 1 || shuffles == 0) {
      return reply.put("abstain", true);
    }
    JsonNode builtIn = request.path("builtIn");
    return reply
        .put("spark", builtIn.path("spark").asDouble())
        .put("comet", builtIn.path("comet").asDouble() + shuffles * NANOSECONDS_PER_SHUFFLE);
  }
}
