package dev.graft.gluten;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.graft.api.Declaration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * What one conf would give native code, found by the deliveries that a job would make. Secrets are
 * hidden.
 */
public final class NativeConfPreview {
  private final String version;
  private final String backend;
  private final Set<Correction> wanted;
  private final GlutenEnvironment environment;
  private final Function<Channel, NativeConfCall> calls;
  private final NativeConfResolver resolver;
  private final Redaction redaction;
  private final Map<Channel, Map<String, String>> delivered;
  private final DeclarationOrigins origins;

  /**
   * Throws what Gluten throws if it rejects a value.
   *
   * @param secretMarks values of {@code spark.redaction.regex}
   */
  public NativeConfPreview(
      String version,
      String backend,
      Set<Correction> wanted,
      GlutenEnvironment environment,
      Function<Channel, NativeConfCall> calls,
      List<Pattern> secretMarks) {
    this.version = version;
    this.backend = backend;
    this.wanted = wanted;
    this.environment = environment;
    this.calls = calls;
    resolver = new NativeConfResolver(version, backend, wanted, environment);
    delivered = deliver(resolver);

    GlutenVersion nearest = GlutenVersion.nearest(version);
    origins = new DeclarationOrigins(nearest, backend, wanted, resolver.declared());
    List<DeliveryRule> possible =
        BuiltInDeclarations.corrections(EnumSet.allOf(Correction.class), nearest, backend);
    possible.addAll(origins.rules());
    redaction = new Redaction(secretMarks, possible);
  }

  public String version() {
    return version;
  }

  public String mode() {
    return resolver.isOverlay() ? "overlay" : "registry";
  }

  public List<DeliveredSetting> arrivals() {
    List<DeliveredSetting> arrivals = new ArrayList<>();
    delivered.forEach(
        (channel, settings) ->
            settings.forEach(
                (key, value) ->
                    arrivals.add(origins.explain(key, channel, redaction.show(key, value)))));
    arrivals.sort(
        Comparator.comparing(DeliveredSetting::key).thenComparing(DeliveredSetting::channel));
    return arrivals;
  }

  /** The keys of Gluten or Velox that are set, and whose values reach neither channel. */
  public List<String> neverArriving() {
    Map<String, String> conf = new HashMap<>();
    calls.apply(Channel.BACKEND).forEachSetting(conf::put);
    List<DeliveryRule> rules = origins.rules();
    return conf.keySet().stream()
        .filter(key -> key.toLowerCase(Locale.ROOT).matches("(spark\\.)?(gluten|velox)\\..*"))
        .filter(key -> delivered.values().stream().noneMatch(settings -> settings.containsKey(key)))
        .filter(key -> rules.stream().noneMatch(rule -> deliversUnderAnotherName(rule, key, conf)))
        .sorted()
        .collect(toList());
  }

  /** What each of the corrections that are off would change by itself. */
  public List<CorrectionEffect> changes() {
    List<CorrectionEffect> changes = new ArrayList<>();
    for (Correction correction : Correction.values()) {
      Set<Correction> more = EnumSet.of(correction);
      more.addAll(wanted);
      if (!more.equals(wanted)) {
        deliver(new NativeConfResolver(version, backend, more, environment))
            .forEach((channel, after) -> changes.addAll(compare(correction, channel, after)));
      }
    }
    return changes;
  }

  private List<CorrectionEffect> compare(
      Correction correction, Channel channel, Map<String, String> after) {
    Map<String, String> before = on(channel);
    return ConfDiff.between(before, after).stream()
        .map(
            key ->
                CorrectionEffect.of(correction, key, channel, show(key, before), show(key, after)))
        .collect(toList());
  }

  private Optional<String> show(String key, Map<String, String> settings) {
    return Optional.ofNullable(settings.get(key)).map(value -> redaction.show(key, value));
  }

  private Map<Channel, Map<String, String>> deliver(NativeConfResolver by) {
    Map<Channel, Map<String, String>> results = new EnumMap<>(Channel.class);
    for (Channel channel : Channel.values()) {
      // ClickHouse never calls the session's method.
      if (channel == Channel.BACKEND || !backend.equals("ch")) {
        NativeConfCall call = calls.apply(channel);
        results.put(channel, by.deliver(channel, call).orElseGet(call::original));
      }
    }
    return results;
  }

  private boolean deliversUnderAnotherName(
      DeliveryRule rule, String key, Map<String, String> conf) {
    Declaration declaration = rule.declaration();
    if (rule.action().drops() || !delivered.containsKey(rule.channel())) {
      return false;
    }
    if (declaration.isPrefix()) {
      return key.startsWith(declaration.key())
          && on(rule.channel())
              .containsKey(declaration.deliveredKey() + key.substring(declaration.key().length()));
    }
    return on(rule.channel()).containsKey(declaration.deliveredKey())
        && declaration.keysRead().stream()
            .filter(conf::containsKey)
            .findFirst()
            .equals(Optional.of(key));
  }

  private Map<String, String> on(Channel channel) {
    return requireNonNull(delivered.get(channel));
  }
}
