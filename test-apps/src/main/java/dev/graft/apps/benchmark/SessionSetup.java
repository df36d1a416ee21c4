package dev.graft.apps.benchmark;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** The settings for running a query that the benchmark compares. */
enum SessionSetup {
  SPARK(Map.of("spark.comet.enabled", "false")),
  COMET(on("spark.comet.enabled")),
  /** Comet's own rule, from 1.0, that gives a stage with many transitions back to Spark. */
  REVERT(on("spark.comet.exec.transitionRevert.enabled")),
  GRAFT(on("spark.comet.cbo.enabled")),
  TUNED(on("spark.graft.tuning.enabled")),

  /** The switches that usually win, on for every query, whether or not they are safe for it. */
  FIXED_SWITCHES(fixedSwitches());

  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes it.
  private final Map<String, String> settings;

  SessionSetup(Map<String, String> settings) {
    this.settings = settings;
  }

  void applyTo(SparkSession spark) {
    for (SessionSetup other : values()) {
      other.settings.keySet().forEach(key -> spark.conf().unset(key));
    }
    settings.forEach((key, value) -> spark.conf().set(key, value));
  }

  private static Map<String, String> on(String key) {
    return Map.of(key, "true");
  }

  private static Map<String, String> fixedSwitches() {
    Map<String, String> settings = new HashMap<>();
    Stream.of(
            "convert.csv.enabled",
            "convert.json.enabled",
            "sparkToColumnar.enabled",
            "convert.shuffleInput.enabled",
            "shuffle.native.partitioning.roundrobin.enabled",
            "shuffle.native.partitioning.roundrobin.positional.enabled",
            "exec.aggregate.skipPartial.enabled",
            "exec.topK.fusion.enabled",
            "exec.topK.dynamicFilter.enabled",
            "exec.forceShuffledHashJoin")
        .forEach(key -> settings.put("spark.comet." + key, "true"));
    settings.put("spark.comet.sparkToColumnar.supportedOperatorList", "FileSourceScan");
    return settings;
  }
}
