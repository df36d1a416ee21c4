package dev.graft.gluten;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.graft.config.KeySpelling;
import dev.graft.gluten.DeliveryRule.Action;
import dev.graft.gluten.KeyReport.Outcome;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells why a key does or does not reach native code in a preview. */
public final class KeyExplainer {
  private final NativeConfPreview preview;
  private final Map<String, String> owners;
  private final Set<String> knownKeys;

  /** Takes the keys that Gluten, Spark and Hadoop define, each with the name of its owner. */
  public KeyExplainer(NativeConfPreview preview, Map<String, String> owners) {
    this.preview = preview;
    this.owners = owners;
    knownKeys = new TreeSet<>(owners.keySet());
    preview.possibleRules().stream()
        .filter(rule -> !rule.declaration().isPrefix())
        .flatMap(DeliveryRule::keys)
        .forEach(knownKeys::add);
  }

  /** The keys that are set, and that reach neither channel in any form. */
  public List<KeyReport> neverArriving() {
    return preview.conf().keySet().stream()
        .sorted()
        .map(this::explain)
        .filter(report -> report.outcome() != Outcome.ARRIVES)
        // Such a word may be the rest of a secret that was wrapped onto its own line.
        .filter(
            report ->
                report.outcome() != Outcome.UNKNOWN
                    || report.key().matches("spark\\..*|.*(gluten|velox)\\..*"))
        .collect(toList());
  }

  public KeyReport explain(String key) {
    List<DeliveredSetting> deliveries = preview.arrivalsOf(key);
    Map<Channel, String> absences = new EnumMap<>(Channel.class);
    Map<Channel, Finding> obstacles = new EnumMap<>(Channel.class);
    for (Channel channel : preview.channels()) {
      if (deliveries.stream().noneMatch(each -> each.channel() == channel)) {
        Optional<Finding> obstacle = obstacle(key, channel);
        obstacle.ifPresent(found -> obstacles.put(channel, found));
        absences.put(
            channel,
            obstacle.map(found -> found.reason).orElse("no declaration puts it on this channel"));
      }
    }
    Finding finding =
        deliveries.isEmpty()
            ? obstacles.values().stream().findFirst().orElseGet(() -> undeclared(key))
            : new Finding(Outcome.ARRIVES, arrival(key, deliveries));
    boolean declarable =
        finding.outcome != Outcome.TYPO
            && deliveries.stream().allMatch(each -> each.key().equals(key))
            && absences.keySet().stream()
                .map(obstacles::get)
                .anyMatch(found -> found == null || found.outcome == Outcome.STATIC);
    return KeyReport.builder()
        .key(key)
        .isSet(preview.conf().containsKey(key))
        .outcome(finding.outcome)
        .reason(finding.reason + refusalOfSet(key))
        .deliveries(deliveries)
        .absences(absences)
        .corrections(correctionsThatAreOff(rule -> rule.reads(key) || rule.covers(key)))
        .changes(changes(key))
        .declaration(declarable ? declaration(key, absences.keySet()) : Optional.empty())
        .build();
  }

  private String arrival(String key, List<DeliveredSetting> deliveries) {
    Set<String> names =
        deliveries.stream().map(DeliveredSetting::key).collect(toCollection(TreeSet::new));
    if (!names.contains(key)) {
      return "it decides the value of " + String.join(", ", names);
    }
    if (!preview.conf().containsKey(key)) {
      return "it is not set, so a default or another key gives its value";
    }
    return intendedKey(key)
        .map(intended -> "it arrives, but may be a misspelling of " + intended)
        .orElse("it arrives");
  }

  /** No delivery shows what such a correction does. */
  private String refusalOfSet(String key) {
    return correctionsThatAreOff(
            rule -> rule.action() == Action.DELIVER_AND_ALLOW_SET && rule.covers(key))
        .stream()
        .map(correction -> "; Spark refuses to SET it without the correction " + correction)
        .collect(joining());
  }

  /** What keeps the key off a channel on which a declaration reads it. */
  private Optional<Finding> obstacle(String key, Channel channel) {
    return preview
        .origins()
        .first(channel, rule -> !rule.action().drops() && rule.reads(key))
        .map(reader -> obstacle(key, channel, reader));
  }

  private Finding obstacle(String key, Channel channel, SourcedRule reader) {
    DeliveryRule rule = reader.rule();
    Optional<SourcedRule> drop =
        preview
            .origins()
            .first(channel, other -> other.equals(rule) || drops(other, rule.nameFor(key)))
            .filter(winner -> winner.rule().action().drops());
    if (drop.isPresent()) {
      String source = drop.get().source();
      return new Finding(
          Outcome.DROPPED,
          drop.get().rule().action() == Action.DROP
              ? source + " drops it"
              : "it is declared static in " + source);
    }
    if (rule.action() == Action.DELIVER_UNLESS_STATIC && preview.isStatic(key)) {
      return new Finding(
          Outcome.STATIC, "it is registered as static, so Gluten leaves it off this channel");
    }
    if (!preview.conf().containsKey(key)) {
      return new Finding(Outcome.NOT_SET, "it is not set, and would be read by " + reader);
    }
    if (!rule.takes(key, preview.conf())) {
      return rule.trigger().isPresent()
          ? new Finding(Outcome.NOT_TRIGGERED, "it is false, and is only the trigger of " + reader)
          : new Finding(Outcome.SUPERSEDED, "another key that is set comes first in " + reader);
    }
    return reader.source().equals(SourcedRule.BUILT_IN)
        ? new Finding(Outcome.NOT_LISTED, "this Gluten leaves it out, unlike the built-in lists")
        : new Finding(Outcome.REJECTED, "its value is rejected by " + reader);
  }

  private boolean drops(DeliveryRule rule, String name) {
    return rule.action().drops()
        && rule.covers(name)
        && (rule.action() == Action.DROP
            || !preview
                .origins()
                .first(rule.channel(), other -> other.names(name, rule.channel()))
                .isPresent());
  }

  /** What a key is that no declaration in force reads. */
  private Finding undeclared(String key) {
    List<Correction> delivering =
        correctionsThatAreOff(rule -> !rule.action().drops() && rule.reads(key));
    if (!delivering.isEmpty()) {
      // The first may be mutability, which moves every listed key and is about none in particular.
      Correction last = delivering.get(delivering.size() - 1);
      return new Finding(
          Outcome.NOT_LISTED,
          "Gluten does not list it, but the correction " + last + " would deliver it");
    }
    String other = preview.backend().equals("ch") ? "velox" : "ch";
    if (key.matches("spark\\.gluten\\.(sql\\.columnar\\.backend\\.)?" + other + "\\..*")) {
      return new Finding(Outcome.OTHER_BACKEND, "it belongs to the backend " + other);
    }
    if (owners.containsKey(key)) {
      return new Finding(
          Outcome.JVM_ONLY, owners.get(key) + " defines it, and only the JVM reads it");
    }
    return intendedKey(key)
        .map(intended -> new Finding(Outcome.TYPO, "it may be a misspelling of " + intended))
        .orElse(
            new Finding(
                Outcome.UNKNOWN, "Graft finds no definition of it in Gluten, Spark or Hadoop"));
  }

  /** The known key that an unknown one nearly is, or would be with the prefix that it lacks. */
  private Optional<String> intendedKey(String key) {
    if (knownKeys.contains(key)) {
      return Optional.empty();
    }
    Optional<String> prefixed =
        Stream.of("spark." + key, "spark.hadoop." + key, key.replace("spark.", "spark.hadoop."))
            .filter(knownKeys::contains)
            .findFirst();
    return prefixed.isPresent() ? prefixed : KeySpelling.intended(key, knownKeys);
  }

  private List<Correction> correctionsThatAreOff(Predicate<DeliveryRule> test) {
    return preview.correctionsThatAreOff().entrySet().stream()
        .filter(correction -> correction.getValue().stream().anyMatch(test))
        .map(Map.Entry::getKey)
        .collect(toList());
  }

  private List<CorrectionEffect> changes(String key) {
    Set<String> names =
        preview.possibleRules().stream()
            .filter(rule -> rule.reads(key))
            .map(rule -> rule.nameFor(key))
            .collect(toSet());
    return preview.changes().stream()
        .filter(change -> change.key().equals(key) || names.contains(change.key()))
        .collect(toList());
  }

  /** There is none for a key that has a declaration already, or would be of no use in a session. */
  private Optional<String> declaration(String key, Set<Channel> lacking) {
    boolean startUpOnly =
        preview.isReadOnlyAtStartUp(key)
            || preview.isStatic(key)
            || !preview.channels().contains(Channel.SESSION);
    if (preview.isDeclared(key) || (startUpOnly && !lacking.contains(Channel.BACKEND))) {
      return Optional.empty();
    }
    return Optional.of(GlutenKeys.DECLARE_PREFIX + key + (startUpOnly ? " static" : " modifiable"));
  }

  private static final class Finding {
    final Outcome outcome;
    final String reason;

    Finding(Outcome outcome, String reason) {
      this.outcome = outcome;
      this.reason = reason;
    }
  }
}
