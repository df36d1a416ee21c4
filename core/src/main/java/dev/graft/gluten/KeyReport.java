package dev.graft.gluten;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.graft.api.Declaration;
import dev.graft.gluten.DeliveryRule.Action;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** What happens to one key, and why. Secrets are hidden. */
public final class KeyReport {
  /** Whether the key arrives, or else what keeps it back. */
  public enum Outcome {
    ARRIVES,
    NOT_SET,
    DROPPED,
    STATIC,
    SUPERSEDED,
    NOT_TRIGGERED,
    REJECTED,
    NOT_LISTED,
    OTHER_BACKEND,
    WRITE_OPTION,
    JVM_ONLY,
    TYPO,
    UNKNOWN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** Whether native code gets the key's value and uses it. */
  public enum Read {
    YES,
    NO,
    UNKNOWN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final String UNREAD = "nothing reads it in Gluten's native code";

  private final String key;
  private final KeyExplainer known;
  private final NativeConfPreview preview;
  private final NativeReaders readers;
  private final List<DeliveredSetting> deliveries;
  private final Map<Channel, String> absences = new EnumMap<>(Channel.class);

  /** The channels on which nothing declares it. */
  private final Set<Channel> lacking = EnumSet.noneOf(Channel.class);

  private final Finding finding;

  KeyReport(String key, KeyExplainer known) {
    this.key = key;
    this.known = known;
    preview = known.preview;
    readers = known.readers;
    deliveries = preview.arrivalsOf(key);
    List<Finding> obstacles = new ArrayList<>();
    for (Channel channel : preview.channels()) {
      if (deliveries.stream().noneMatch(each -> each.channel() == channel)) {
        Optional<Finding> obstacle =
            preview
                .first(channel, rule -> rule.action().delivers() && rule.reads(key))
                .map(this::obstacle);
        obstacle.ifPresent(obstacles::add);
        absences.put(
            channel,
            obstacle.map(found -> found.reason).orElse("no declaration puts it on this channel"));
        if (!obstacle.isPresent()) {
          lacking.add(channel);
        }
      }
    }
    finding =
        writeOption()
            .orElseGet(
                () ->
                    deliveries.isEmpty()
                        ? obstacles.stream().findFirst().orElseGet(this::undeclared)
                        : arrival());
  }

  public String key() {
    return key;
  }

  public boolean isSet() {
    return preview.conf.containsKey(key);
  }

  public Outcome outcome() {
    return finding.outcome;
  }

  public Read read() {
    return finding.read;
  }

  /** The outcome in words. */
  public String reason() {
    // No delivery shows what such a correction does.
    return correctionsThatAreOff(
            rule -> rule.action() == Action.DELIVER_AND_ALLOW_SET && rule.covers(key))
        .stream()
        .map(correction -> "; Spark refuses to SET it without the correction " + correction)
        .collect(joining("", finding.reason, ""));
  }

  /** What arrives under its name, with its value, or because it is a trigger. */
  public List<DeliveredSetting> deliveries() {
    return deliveries;
  }

  /** Why a channel has none of those. */
  public Map<Channel, String> absences() {
    return absences;
  }

  /** The corrections that are off and concern the key, even if they change nothing in this conf. */
  public List<Correction> corrections() {
    return correctionsThatAreOff(rule -> rule.reads(key) || rule.covers(key));
  }

  /** What those would change in this conf. */
  public List<CorrectionEffect> changes() {
    Set<String> names =
        preview.possibleRules.stream()
            .filter(rule -> rule.reads(key))
            .map(rule -> rule.nameFor(key))
            .collect(toSet());
    return preview.changes().stream()
        .filter(change -> change.key().equals(key) || names.contains(change.key()))
        .collect(toList());
  }

  /** A line of settings that would bring it to where native code reads it, or may. */
  public Optional<String> declaration() {
    if (preview.isDeclared(key)) {
      return Optional.empty();
    }
    // Spark gives a task no other keys.
    if (outcome() == Outcome.UNKNOWN && key.startsWith("spark.")) {
      String mutability = lacking.contains(Channel.SESSION) ? " modifiable" : " static";
      return Optional.of(GlutenKeys.DECLARE_PREFIX + key + mutability);
    }
    return readers
        .declaration(key)
        .filter(
            needed ->
                readers.channels(key).isEmpty()
                    || readers.channels(key).stream().anyMatch(lacking::contains))
        .map(needed -> needed.toString().substring(needed.key().length()).replace(", prefix", ""))
        .map(options -> GlutenKeys.DECLARE_PREFIX + key + options);
  }

  /** The Parquet writer takes its settings from neither channel. */
  private Optional<Finding> writeOption() {
    Optional<String> fed = readers.writeOptionFrom(key);
    if (fed.isPresent()) {
      String way = "it arrives through the write options, as the write option " + fed.get();
      return Optional.of(
          isSet()
              ? new Finding(Outcome.ARRIVES, Read.YES, way)
              : new Finding(Outcome.NOT_SET, "it is not set; once it is, " + way));
    }
    return Optional.of(key.replace(KeyExplainer.HADOOP, ""))
        .filter(readers::isWriteOption)
        .map(
            option ->
                new Finding(
                    Outcome.WRITE_OPTION,
                    "Gluten takes it only from a write's options: use the write option " + option));
  }

  private Finding arrival() {
    Set<String> names =
        deliveries.stream().map(DeliveredSetting::key).collect(toCollection(TreeSet::new));
    String arrival =
        !names.contains(key)
            ? "it decides the value of " + String.join(", ", names)
            : isSet() ? "it arrives" : "it is not set, so a default or another key gives its value";
    if (deliveries.stream()
        .anyMatch(each -> readers.channels(each.key()).contains(each.channel()))) {
      return new Finding(Outcome.ARRIVES, Read.YES, arrival + ", and native code reads it");
    }
    Optional<Channel> elsewhere =
        names.stream().flatMap(name -> readers.channels(name).stream()).findFirst();
    if (elsewhere.isPresent()) {
      return unread(
          Outcome.ARRIVES,
          arrival + ", but native code reads it only from the " + elsewhere.get() + " channel");
    }
    Optional<String> intended = known.intendedKey(key).filter(any -> names.contains(key));
    String spelling = intended.map(other -> ", but may be a misspelling of " + other).orElse("");
    return names.stream().anyMatch(known::mayBeRead)
        ? new Finding(
            Outcome.ARRIVES,
            Read.UNKNOWN,
            arrival + spelling + "; Graft cannot know whether native code reads it")
        : unread(Outcome.ARRIVES, arrival + spelling + ", and " + UNREAD);
  }

  /** A fork may read more than the version that it is nearest to. */
  private Finding unread(Outcome outcome, String reason) {
    return preview.build.isKnown()
        ? new Finding(outcome, Read.NO, reason)
        : new Finding(
            outcome,
            Read.UNKNOWN,
            String.format(
                "%s; that holds for Gluten %s, and Graft cannot know what this build reads",
                reason, preview.build.lists().reported()));
  }

  /** What keeps the key off the channel of a rule that reads it. */
  private Finding obstacle(DeliveryRule rule) {
    Optional<DeliveryRule> drop =
        preview
            .first(rule.channel(), other -> other.equals(rule) || drops(other, rule.nameFor(key)))
            .filter(winner -> winner.action().drops());
    if (drop.isPresent()) {
      String source = drop.get().source();
      return new Finding(
          Outcome.DROPPED,
          drop.get().action() == Action.DROP
              ? source + " drops it"
              : "it is declared static in " + source);
    }
    if (rule.action() == Action.DELIVER_UNLESS_STATIC && preview.environment.isStatic(key)) {
      return new Finding(
          Outcome.STATIC, "it is registered as static, so Gluten leaves it off this channel");
    }
    if (!isSet()) {
      String name = rule.nameFor(key);
      String reason = "it is not set, and would be delivered by " + rule;
      return readers.channels(name).isEmpty() && !known.mayBeRead(name)
          ? unread(Outcome.NOT_SET, reason + ", but " + UNREAD)
          : new Finding(Outcome.NOT_SET, reason);
    }
    Optional<String> missing = rule.companion().filter(other -> !preview.conf.containsKey(other));
    if (missing.isPresent()) {
      return new Finding(Outcome.NOT_TRIGGERED, "it is delivered only beside " + missing.get());
    }
    if (!rule.takes(key, preview.conf)) {
      return rule.trigger().isPresent()
          ? new Finding(Outcome.NOT_TRIGGERED, "it is false, and is only the trigger of " + rule)
          : new Finding(Outcome.SUPERSEDED, "another key that is set comes first in " + rule);
    }
    return rule.source().equals(DeliveryRule.BUILT_IN)
        ? new Finding(Outcome.NOT_LISTED, "this Gluten leaves it out, unlike the built-in lists")
        : new Finding(Outcome.REJECTED, "its value is rejected by " + rule);
  }

  private boolean drops(DeliveryRule rule, String name) {
    return rule.action().drops()
        && rule.covers(name)
        && (rule.action() == Action.DROP
            || !preview
                .first(rule.channel(), other -> other.names(name, rule.channel()))
                .isPresent());
  }

  /** What a key is that no declaration in force reads. */
  private Finding undeclared() {
    List<Correction> delivering =
        correctionsThatAreOff(rule -> rule.action().delivers() && rule.reads(key));
    if (!delivering.isEmpty()) {
      // The first may be mutability, which moves every listed key and is about none in particular.
      Correction last = delivering.get(delivering.size() - 1);
      return new Finding(
          Outcome.NOT_LISTED,
          "Gluten does not list it, but the correction " + last + " would deliver it");
    }
    Optional<Declaration> needed = readers.declaration(key);
    if (needed.isPresent()) {
      String name = needed.get().keysRead().size() == 1 ? "" : " as " + needed.get().deliveredKey();
      return new Finding(
          Outcome.NOT_LISTED, "native code would read it" + name + ", but Gluten does not list it");
    }
    String other = preview.backend.equals("ch") ? "velox" : "ch";
    if (key.matches("spark\\.gluten\\.(sql\\.columnar\\.backend\\.)?" + other + "\\..*")) {
      return new Finding(Outcome.OTHER_BACKEND, "it belongs to the backend " + other);
    }
    if (known.owners.containsKey(key)) {
      return unread(
          Outcome.JVM_ONLY, known.owners.get(key) + " defines it, and only the JVM reads it");
    }
    if (key.matches("spark\\.(yarn|kubernetes|executorEnv|sql\\.catalog)\\..+")) {
      return unread(Outcome.JVM_ONLY, "Spark defines its prefix, and only the JVM reads it");
    }
    return known
        .intendedKey(key)
        .map(intended -> new Finding(Outcome.TYPO, misspelling(intended)))
        .orElse(
            new Finding(
                Outcome.UNKNOWN,
                "Graft finds no definition of it in Gluten, Spark or Hadoop,"
                    + " and cannot know whether other native code would read it"));
  }

  private String misspelling(String intended) {
    String reason = "it may be a misspelling of " + intended;
    return intended.endsWith("." + key)
        ? reason + ": put " + intended.substring(0, intended.length() - key.length()) + " before it"
        : reason;
  }

  private List<Correction> correctionsThatAreOff(Predicate<DeliveryRule> test) {
    return preview.possibleRules.stream()
        .filter(test)
        .map(DeliveryRule::correction)
        .filter(Optional::isPresent)
        .map(Optional::get)
        .filter(correction -> !preview.wanted.contains(correction))
        .distinct()
        .collect(toList());
  }

  private static final class Finding {
    final Outcome outcome;
    final Read read;
    final String reason;

    /** Of a key whose value does not arrive. */
    Finding(Outcome outcome, String reason) {
      this(outcome, Read.NO, reason);
    }

    Finding(Outcome outcome, Read read, String reason) {
      this.outcome = outcome;
      this.read = read;
      this.reason = reason;
    }
  }
}
