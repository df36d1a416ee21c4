package dev.graft.engine;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonMap;

import com.google.auto.value.AutoValue;
import dev.graft.api.Engine;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One option for running a query: an engine, and the Comet settings that hold for that query alone.
 */
@AutoValue
public abstract class Candidate {
  public static final Candidate SPARK =
      new AutoValue_Candidate("spark", Engine.SPARK, emptyMap(), emptyMap(), emptyList(), 0);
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
        name,
        Engine.COMET,
        Collections.unmodifiableMap(new TreeMap<>(settings)),
        emptyMap(),
        emptyList(),
        0);
  }

  /** Comet with one switch, which is estimated to save that share of stock Comet's time. */
  public static Candidate withSwitch(String name, Map<String, String> settings, double gain) {
    return new AutoValue_Candidate(
        name,
        Engine.COMET,
        comet(name, settings).settings(),
        singletonMap(name, gain),
        emptyList(),
        0);
  }

  /** Comet with more broadcast joins, which are estimated to save that share of its time. */
  public static Candidate withBroadcasts(
      String name, List<Broadcast> broadcasts, long maxBytes, double gain) {
    return new AutoValue_Candidate(
        name, Engine.COMET, emptyMap(), singletonMap(name, gain), broadcasts, maxBytes);
  }

  /** Spark, in a plan whose broadcasts are measured before they are made. */
  public static Candidate sparkWithin(long maxBytes) {
    return new AutoValue_Candidate(
        SPARK.name(), Engine.SPARK, emptyMap(), emptyMap(), emptyList(), maxBytes);
  }

  /** As it stands in the history. */
  public abstract String name();

  public abstract Engine engine();

  public abstract Map<String, String> settings();

  /**
   * For each switch that tuning has picked, the share of stock Comet's time that it should save.
   */
  public abstract Map<String, Double> gains();

  public abstract List<Broadcast> broadcasts();

  /**
   * A measured build side that is larger is not broadcast after all. It is 0 if none is measured.
   */
  public abstract long maxBroadcastBytes();

  /** Its estimated time over that of its engine as the session has set it up. */
  public double relativeCost() {
    return gains().values().stream()
        .mapToDouble(gain -> 1 - gain)
        .reduce(1, (one, other) -> one * other);
  }

  /** Comet with the switches of both. */
  public Candidate and(Candidate other) {
    Map<String, String> settings = new TreeMap<>(settings());
    settings.putAll(other.settings());
    Map<String, Double> gains = new TreeMap<>(gains());
    gains.putAll(other.gains());
    return new AutoValue_Candidate(
        String.join("+", gains.keySet()),
        Engine.COMET,
        Collections.unmodifiableMap(settings),
        Collections.unmodifiableMap(gains),
        broadcasts().isEmpty() ? other.broadcasts() : broadcasts(),
        Math.max(maxBroadcastBytes(), other.maxBroadcastBytes()));
  }

  /** The switches in the name of a candidate. */
  public static List<String> switchesOf(String name) {
    return Arrays.asList(name.split("\\+", -1));
  }

  /** Whether it is the candidate of that name, or has all of that one's switches. */
  public boolean includes(String other) {
    return name().equals(other) || gains().keySet().containsAll(switchesOf(other));
  }

  /** Switches may come in any order, and a user's candidate without the hash of its settings. */
  public boolean matchesPin(String pin) {
    return name().startsWith(pin + "@")
        || new HashSet<>(switchesOf(pin)).equals(new HashSet<>(switchesOf(name())));
  }

  /** Whether it changes the logical plan, and not only how that is run. */
  public boolean rewritesPlan() {
    return !broadcasts().isEmpty();
  }

  public boolean isOnComet() {
    return engine() == Engine.COMET;
  }

  /** Whether it is one of the two engines as the session has set it up. */
  public boolean isPlain() {
    return isStock() || equals(SPARK);
  }

  /** Whether it runs the query exactly as the session would without Graft. */
  public boolean isStock() {
    return equals(COMET);
  }

  /** As EXPLAIN and the log show it. */
  public String displayName() {
    if (engine() == Engine.SPARK) {
      return "Spark";
    }
    return isStock() ? "Comet" : "Comet with " + name();
  }
}
