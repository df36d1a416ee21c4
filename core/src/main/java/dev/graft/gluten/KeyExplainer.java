package dev.graft.gluten;

import static java.util.stream.Collectors.toList;

import dev.graft.config.KeySpelling;
import dev.graft.gluten.KeyReport.Outcome;
import dev.graft.gluten.KeyReport.Read;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Knows who defines and who reads each key, and so reports on the keys of a preview. */
public final class KeyExplainer {
  static final String HADOOP = "spark.hadoop.";

  final NativeConfPreview preview;
  final NativeReaders readers;
  final Map<String, String> owners;
  private final Set<String> knownKeys;

  /** Takes the keys that Gluten, Spark and Hadoop define, each with the name of its owner. */
  public KeyExplainer(NativeConfPreview preview, Map<String, String> owners) {
    this.preview = preview;
    this.owners = owners;
    readers = new NativeReaders(preview.build.lists(), preview.backend);
    knownKeys = new TreeSet<>(owners.keySet());
    readers.keys().forEach(knownKeys::add);
    preview.possibleRules.stream()
        .filter(rule -> !rule.declaration().isPrefix())
        .flatMap(DeliveryRule::keys)
        .forEach(knownKeys::add);
  }

  /** The keys that are set, and that reach neither channel in any form. */
  public List<KeyReport> neverArriving() {
    return explainAll()
        .filter(report -> report.outcome() != Outcome.ARRIVES)
        // Such a word may be the rest of a secret that was wrapped onto its own line.
        .filter(
            report ->
                report.outcome() != Outcome.UNKNOWN
                    || report.key().matches("spark\\..*|.*(gluten|velox)\\..*"))
        .collect(toList());
  }

  /** The keys that are set and arrive, to no effect. */
  public List<KeyReport> unread() {
    return explainAll()
        .filter(report -> report.outcome() == Outcome.ARRIVES && report.read() == Read.NO)
        .collect(toList());
  }

  public KeyReport explain(String key) {
    return new KeyReport(key, this);
  }

  private Stream<KeyReport> explainAll() {
    return preview.conf.keySet().stream().sorted().map(this::explain);
  }

  /** Whether it may be a key of the engine or of a component, whose readers no table has. */
  boolean mayBeRead(String name) {
    if (readers.handsToEngine(name)) {
      // Velox names its own keys in another style than Gluten does.
      return !preview.backend.equals("velox") || !"Gluten".equals(owners.get(name));
    }
    return !owners.containsKey(name)
        && preview.possibleRules.stream().noneMatch(rule -> isGlutens(rule) && rule.covers(name));
  }

  private boolean isGlutens(DeliveryRule rule) {
    return !preview.isDeclared(rule.declaration().key());
  }

  /** The known key that an unknown one nearly is, or would be with the prefix that it lacks. */
  Optional<String> intendedKey(String key) {
    if (knownKeys.contains(key) || preview.isDeclared(key)) {
      return Optional.empty();
    }
    Optional<String> prefixed =
        Stream.of("spark." + key, HADOOP + key, key.replaceFirst("^spark\\.", HADOOP))
            .filter(other -> !other.equals(key))
            .filter(
                other ->
                    knownKeys.contains(other)
                        || preview.possibleRules.stream()
                            .anyMatch(rule -> isGlutens(rule) && rule.reads(other)))
            .findFirst();
    return prefixed.isPresent() ? prefixed : KeySpelling.intended(key, knownKeys);
  }
}
