package dev.graft.engine;

import static java.util.Collections.emptyMap;

import com.google.auto.value.AutoValue;
import dev.graft.api.Engine;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * One option for running a query: an engine, and the Comet settings that hold for that query alone.
 */
@AutoValue
public abstract class Candidate {
  public static final Candidate SPARK = new AutoValue_Candidate("spark", Engine.SPARK, emptyMap());
  public static final Candidate COMET = comet("comet", emptyMap());

  Candidate() {}

  /** The engine as the session has set it up. */
  public static Candidate plain(Engine engine) {
    return engine == Engine.SPARK ? SPARK : COMET;
  }

  /** The candidate of that name in a history, which does not store its settings. */
  public static Candidate named(String name) {
    return name.equals(SPARK.name()) ? SPARK : comet(name, emptyMap());
  }

  public static Candidate comet(String name, Map<String, String> settings) {
    return new AutoValue_Candidate(
        name, Engine.COMET, Collections.unmodifiableMap(new TreeMap<>(settings)));
  }

  /** As it stands in the history. */
  public abstract String name();

  public abstract Engine engine();

  public abstract Map<String, String> settings();

  /** Whether it runs the query exactly as the session would without Graft. */
  public boolean isStock() {
    return equals(COMET);
  }

  /** As EXPLAIN and the log show it. */
  public String displayName() {
    if (engine() == Engine.SPARK) {
      return "Spark";
    }
    return settings().isEmpty() ? "Comet" : "Comet with " + name();
  }

  /** Whether its joins may put out their rows in another order than Spark has planned on. */
  public boolean replacesMergeJoins() {
    return !settings().isEmpty()
        && CometSwitch.HASH_JOIN.spellings().anyMatch(settings()::containsKey);
  }
}
