package dev.graft.agent.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** Binds the commands' results by the names of their fields. Every {@code double} is a time. */
public final class Json {
  private static final JsonSerializer<Double> ROUNDED =
      (millis, type, context) -> new JsonPrimitive(Math.round(millis));
  private static final JsonSerializer<Instant> ISO_8601 =
      (date, type, context) -> new JsonPrimitive(date.toString());
  private static final JsonSerializer<Enum<?>> LOWER_CASE =
      (value, type, context) -> new JsonPrimitive(value.toString().toLowerCase(Locale.ROOT));
  private static final JsonSerializer<Optional<?>> VALUE_OR_NULL =
      (optional, type, context) -> context.serialize(optional.orElse(null));

  public static final Gson GSON =
      new GsonBuilder()
          .setPrettyPrinting()
          .serializeNulls()
          .disableHtmlEscaping()
          // Java cannot name a field "class".
          .setFieldNamingStrategy(field -> field.getName().replaceFirst("^type$", "class"))
          .registerTypeAdapter(double.class, ROUNDED)
          .registerTypeAdapter(Double.class, ROUNDED)
          .registerTypeAdapter(Instant.class, ISO_8601)
          .registerTypeHierarchyAdapter(Enum.class, LOWER_CASE)
          .registerTypeHierarchyAdapter(Optional.class, VALUE_OR_NULL)
          .create();

  private Json() {}

  /** One object with the fields of all parts. A later part's field replaces an earlier one's. */
  public static JsonObject of(Object... parts) {
    JsonObject json = new JsonObject();
    for (Object part : parts) {
      json.asMap().putAll(GSON.toJsonTree(part).getAsJsonObject().asMap());
    }
    return json;
  }
}
