package dev.graft.engine;

import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The built-in candidates: Comet's opt-in switches that win on some queries and keep the rows. */
enum CometSwitch {
  /** Older Comets drop the sorts even where an operator above relies on their order. */
  HASH_JOIN(
      "hash-join",
      "spark.comet.exec.forceShuffledHashJoin",
      operator -> operator.kind() == OperatorKind.MERGE_JOIN && operator.engine() == Engine.COMET),

  NATIVE_RANGE(
      "native-range",
      "spark.comet.exec.range.enabled",
      operator -> operator.name().equals("Range"));

  /** The first Comet on which each was measured, and found safe. */
  static final String SINCE = "1.2";

  final String label;
  final String key;

  @SuppressWarnings("ImmutableEnumChecker") // They hold no state.
  final Predicate<Operator> replaces;

  CometSwitch(String label, String key, Predicate<Operator> replaces) {
    this.label = label;
    this.key = key;
    this.replaces = replaces;
  }

  /** The key, under any name that Comet reads. */
  Stream<String> spellings() {
    return this == HASH_JOIN
        ? Stream.of(key, "spark.comet.exec.replaceSortMergeJoin")
        : Stream.of(key);
  }

  Candidate candidate() {
    return Candidate.comet(label, Collections.singletonMap(key, "true"));
  }

  /** A join that seems too large at first is replaced later, once its true size is known. */
  Candidate preview() {
    Map<String, String> settings = new HashMap<>(candidate().settings());
    if (this == HASH_JOIN) {
      settings.put(key + ".maxBuildSize", "0");
    }
    return Candidate.comet(label, settings);
  }
}
