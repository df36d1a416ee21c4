package dev.graft.agent.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import dev.graft.engine.DecisionBasis;
import dev.graft.engine.Failure;
import dev.graft.engine.history.HistoryLabels;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The file format, which docs/command-line.md defines. Fields may come in any order. */
final class HistoryJson {
  private static final int FORMAT = 2;
  private static final int OLDEST_FORMAT = 1;

  private static final Set<String> HISTORY_FIELDS = fieldsOf(StoredHistory.class);
  private static final Set<String> RUN_FIELDS = fieldsOf(StoredRun.class);
  private static final Gson GSON =
      new GsonBuilder()
          .disableHtmlEscaping()
          .disableJdkUnsafe()
          .setStrictness(Strictness.LEGACY_STRICT)
          .create();

  private HistoryJson() {}

  static byte[] write(QueryHistory history) {
    StoredHistory stored = new StoredHistory();
    stored.format = FORMAT;
    stored.job = history.job();
    stored.tables = HistoryLabels.tables(history.tables());
    stored.runs = history.runs().stream().map(HistoryJson::toJson).collect(toList());
    stored.verifications =
        history.verifications().isEmpty()
            ? null
            : history.verifications().stream().map(StoredVerification::of).collect(toList());
    return (GSON.toJson(stored) + "\n").getBytes(UTF_8);
  }

  /**
   * Reads a whole file.
   *
   * @throws EOFException if the file breaks off
   * @throws IOException with a reason that quotes nothing of the file, if any of it is amiss
   */
  static HistoryFile read(QueryFingerprint query, byte[] bytes) throws IOException {
    int format;
    try {
      JsonObject json = GSON.fromJson(new String(bytes, UTF_8), JsonObject.class);
      // The format comes first, because another one may give the other fields other types.
      format = requireNonNull(json.get("format")).getAsInt();
      if (format >= OLDEST_FORMAT && format <= FORMAT) {
        StoredHistory stored = GSON.fromJson(json, StoredHistory.class);
        boolean hasLaterRuns =
            format == FORMAT && requireNonNull(stored.runs).removeIf(HistoryJson::hasLaterValue);
        boolean isReplaceable = !hasLaterRuns && HISTORY_FIELDS.containsAll(json.keySet());
        return new HistoryFile(stored.toHistory(query), isReplaceable);
      }
    } catch (RuntimeException e) {
      throw isTorn(bytes)
          ? new EOFException("it is incomplete")
          : new IOException("it is not a history", e);
    }
    throw new IOException("it is of format " + format + ", and this Graft reads up to " + FORMAT);
  }

  /** Every release writes one line, and ends it. */
  private static boolean isTorn(byte[] bytes) {
    return bytes.length == 0 || (bytes[0] == '{' && bytes[bytes.length - 1] != '\n');
  }

  private static JsonObject toJson(Run run) {
    JsonObject json = GSON.toJsonTree(StoredRun.of(run)).getAsJsonObject();
    run.laterFields().forEach((name, value) -> json.add(name, JsonParser.parseString(value)));
    return json;
  }

  /** Fields that this release does not know are kept, so that a later one needs no new format. */
  private static Run toRun(JsonObject json) {
    Map<String, String> later = new TreeMap<>();
    for (String name : json.keySet()) {
      if (!RUN_FIELDS.contains(name)) {
        later.put(name, json.get(name).toString());
      }
    }
    return GSON.fromJson(json, StoredRun.class).toBuilder().laterFields(later).build();
  }

  private static boolean hasLaterValue(JsonObject run) {
    return isUnknown(run.get("basis"), DecisionBasis.values())
        || isUnknown(run.get("outcome"), Run.Outcome.values())
        || isUnknown(run.get("failureCause"), Failure.Cause.values());
  }

  private static boolean isUnknown(@Nullable JsonElement value, Enum<?>[] known) {
    return value != null
        && Arrays.stream(known)
            .noneMatch(each -> each.name().equalsIgnoreCase(value.getAsString()));
  }

  private static Set<String> fieldsOf(Class<?> type) {
    return Arrays.stream(type.getDeclaredFields()).map(Field::getName).collect(toSet());
  }

  static double amount(@Nullable Number stored) {
    double amount = requireNonNull(stored).doubleValue();
    if (!(amount >= 0 && Double.isFinite(amount))) {
      throw new IllegalArgumentException("an amount is negative or infinite");
    }
    return amount;
  }

  static String upperCase(@Nullable String stored) {
    return requireNonNull(stored).toUpperCase(Locale.ROOT);
  }

  /** Gson binds its fields by name. One that a file lacks stays null. */
  static final class StoredHistory {
    int format;
    @Nullable String job;
    @Nullable List<String> tables;
    @Nullable List<JsonObject> runs;
    @Nullable List<StoredVerification> verifications;

    QueryHistory toHistory(QueryFingerprint query) {
      return QueryHistory.of(
              query,
              HistoryLabels.storedJob(requireNonNull(job)),
              HistoryLabels.tables(requireNonNull(tables)),
              requireNonNull(runs).stream().map(HistoryJson::toRun).collect(toList()))
          .withVerifications(
              verifications == null
                  ? emptyList()
                  : verifications.stream()
                      .map(StoredVerification::toVerification)
                      .collect(toList()));
    }
  }
}
