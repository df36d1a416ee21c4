package dev.graft.gluten;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What one conf would give native code, found by the deliveries that a job would make. Secrets are
 * hidden.
 */
public final class NativeConfPreview {
  final GlutenBuild build;
  final String backend;
  final Set<Correction> wanted;
  final GlutenEnvironment environment;
  final Map<String, String> conf;

  /** The rules of every correction, and those in force. */
  final List<DeliveryRule> possibleRules;

  /** The rules in force. The one that wins comes first. */
  private final List<DeliveryRule> rules;

  private final List<SourcedDeclaration> declared;
  private final BiFunction<Channel, Map<String, String>, NativeConfCall> calls;
  private final Map<Channel, Map<String, String>> delivered;
  private final Redaction redaction;
  private final List<DeliveredSetting> arrivals = new ArrayList<>();

  private final List<CorrectionEffect> changes = new ArrayList<>();

  /**
   * Throws what Gluten throws if it rejects a value.
   *
   * @param secretMarks the user's values of {@code spark.redaction.regex}
   */
  public NativeConfPreview(
      GlutenBuild build,
      String backend,
      Set<Correction> wanted,
      GlutenEnvironment environment,
      Map<String, String> conf,
      BiFunction<Channel, Map<String, String>, NativeConfCall> calls,
      List<Pattern> secretMarks) {
    this.build = build;
    this.backend = backend;
    this.environment = environment;
    this.conf = conf;
    this.calls = calls;
    this.wanted = wanted;
    NativeConfResolver resolver = new NativeConfResolver(build, backend, wanted, environment);
    delivered = deliver(resolver);
    declared = resolver.registry().declared;
    rules = resolver.registry().byPrecedence();
    possibleRules =
        BuiltInDeclarations.corrections(EnumSet.allOf(Correction.class), build, backend);
    possibleRules.addAll(rules);
    redaction = new Redaction(secretMarks, possibleRules, conf);

    delivered.forEach(
        (channel, settings) ->
            settings.forEach((key, value) -> arrivals.add(arrival(key, channel, value))));
    arrivals.sort(
        Comparator.comparing(DeliveredSetting::key).thenComparing(DeliveredSetting::channel));
    for (Correction correction : Correction.values()) {
      if (!wanted.contains(correction)) {
        tryOut(correction);
      }
    }
  }

  public String version() {
    return build.version();
  }

  public String mode() {
    return build.mode();
  }

  public List<DeliveredSetting> arrivals() {
    return arrivals;
  }

  /** What each of the corrections that are off would change by itself. */
  public List<CorrectionEffect> changes() {
    return changes;
  }

  /** What arrives under the key's name, with its value, or because it is a trigger. */
  List<DeliveredSetting> arrivalsOf(String key) {
    List<DeliveredSetting> found = new ArrayList<>();
    for (Channel channel : channels()) {
      Set<String> names = ownEffects(key, channel);
      names.add(key);
      rules.stream()
          .filter(rule -> rule.channel() == channel && rule.action().delivers())
          .filter(rule -> rule.takes(key, conf))
          .forEach(rule -> names.add(rule.nameFor(key)));
      arrivals.stream()
          .filter(each -> each.channel() == channel && names.contains(each.key()))
          .forEach(found::add);
    }
    return found;
  }

  /** ClickHouse never calls the session's method. */
  Set<Channel> channels() {
    return backend.equals("ch") ? EnumSet.of(Channel.BACKEND) : EnumSet.allOf(Channel.class);
  }

  /** The rule that wins on the channel, among those that pass the test. */
  Optional<DeliveryRule> first(Channel channel, Predicate<DeliveryRule> test) {
    return rules.stream().filter(rule -> rule.channel() == channel && test.test(rule)).findFirst();
  }

  boolean isDeclared(String key) {
    return declared.stream().anyMatch(each -> each.declaration().key().equals(key));
  }

  private DeliveredSetting arrival(String name, Channel channel, String value) {
    Optional<DeliveryRule> origin = first(channel, rule -> gives(rule, name));
    return DeliveredSetting.of(
        name,
        channel,
        redaction.show(name, value),
        origin.map(DeliveryRule::description),
        origin.map(DeliveryRule::source).orElse("this Gluten's own list"));
  }

  private boolean gives(DeliveryRule rule, String name) {
    if (rule.action().drops() || !rule.covers(name)) {
      return false;
    }
    boolean needsAKey = rule.declaration().isPrefix() || rule.trigger().isPresent();
    return !needsAKey
        || conf.keySet().stream()
            .anyMatch(key -> rule.takes(key, conf) && rule.nameFor(key).equals(name));
  }

  /** No table has a fork's rules, so its method runs with and without the key. */
  private Set<String> ownEffects(String key, Channel channel) {
    Set<String> names = new HashSet<>();
    if (!build.isKnown() && conf.containsKey(key)) {
      Map<String, String> without = new HashMap<>(conf);
      without.remove(key);
      calls
          .apply(channel, without)
          .tryOriginal()
          .ifPresent(
              rest -> names.addAll(ConfDiff.between(calls.apply(channel, conf).original(), rest)));
    }
    return names;
  }

  private void tryOut(Correction correction) {
    Set<Correction> more = EnumSet.of(correction);
    more.addAll(wanted);
    Map<Channel, Map<String, String>> corrected =
        deliver(new NativeConfResolver(build, backend, more, environment));
    for (Channel channel : channels()) {
      Map<String, String> before = requireNonNull(delivered.get(channel));
      Map<String, String> after = requireNonNull(corrected.get(channel));
      for (String key : ConfDiff.between(before, after)) {
        changes.add(
            CorrectionEffect.of(correction, key, channel, show(key, before), show(key, after)));
      }
    }
  }

  private Optional<String> show(String key, Map<String, String> settings) {
    return Optional.ofNullable(settings.get(key)).map(value -> redaction.show(key, value));
  }

  private Map<Channel, Map<String, String>> deliver(NativeConfResolver by) {
    Map<Channel, Map<String, String>> results = new EnumMap<>(Channel.class);
    for (Channel channel : channels()) {
      NativeConfCall call = calls.apply(channel, conf);
      results.put(channel, by.deliver(channel, call).orElseGet(call::original));
    }
    return results;
  }
}
