package dev.graft.gluten;

import static java.util.Collections.emptyMap;
import static java.util.stream.Collectors.toList;

import dev.graft.api.Declaration;
import dev.graft.api.Reading;
import dev.graft.gluten.DeliveryRule.Action;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The lookup for one channel, in two layers: what stock Gluten delivers, and the changes that
 * corrections and users lay over it. It is immutable, and knows no key.
 */
final class ChannelRules {
  private final Channel channel;
  private final GlutenEnvironment environment;
  private final List<DeliveryRule> stock;
  private final List<DeliveryRule> changes;

  /** Users' rules that take a value from another key, which may be a secret one. */
  private final List<DeliveryRule> renaming;

  private final Set<String> namesRead = new HashSet<>();
  private final String[] prefixesRead;
  private final Set<String> namesDelivered = new HashSet<>();
  private final List<DeliveryRule> prefixesDelivered = new ArrayList<>();

  /** Of the changes to one key, the last wins, and is then converted or redacted. */
  ChannelRules(
      Channel channel,
      List<DeliveryRule> stock,
      List<DeliveryRule> changes,
      GlutenEnvironment environment) {
    this.channel = channel;
    this.environment = environment;
    this.stock = index(stock);
    this.changes = index(changes);
    this.changes.sort(
        Comparator.comparing(
            rule -> rule.action() == Action.CONVERT || rule.action() == Action.REDACT));
    Set<String> prefixes = new HashSet<>();
    Stream.concat(this.stock.stream(), this.changes.stream())
        .forEach(
            rule ->
                rule.keys()
                    .forEach(rule.declaration().isPrefix() ? prefixes::add : namesRead::add));
    prefixesRead = prefixes.toArray(new String[0]);
    renaming =
        this.changes.stream()
            .filter(rule -> !rule.correction().isPresent())
            .filter(rule -> rule.declaration().keysRead().size() > 1)
            .collect(toList());
  }

  /** Whether any rule looks at the key. Most of a session's conf is of no concern. */
  boolean reads(String key) {
    for (String prefix : prefixesRead) {
      if (DeliveryRule.startsWith(key, prefix)) {
        return true;
      }
    }
    return namesRead.contains(key);
  }

  /** Throws where stock Gluten does, and where a default of Spark's or Gluten's is missing. */
  Map<String, String> stock(Map<String, String> conf) {
    Delivery delivery =
        new Delivery(
            conf,
            new HashMap<>(stock.size()),
            emptyMap(),
            key -> Optional.of(environment.ownerDefault(key).get()));
    stock.forEach(delivery::apply);
    return delivery.result;
  }

  /**
   * A change that fails is left out, so the key arrives as it would without that change.
   *
   * @param startedWith the first delivery on the backend channel, or an empty map before it
   * @return the corrections that changed something
   */
  Set<Correction> change(
      Map<String, String> conf, Map<String, String> result, Map<String, String> startedWith) {
    Delivery delivery = new Delivery(conf, result, startedWith, environment::ownerDefault);
    Set<Correction> effective = EnumSet.noneOf(Correction.class);
    for (DeliveryRule rule : changes) {
      try {
        if (delivery.apply(rule)) {
          rule.correction().ifPresent(effective::add);
        }
      } catch (Throwable thrown) {
        warnOfRejection(rule.declaration().key(), thrown);
      }
    }
    return effective;
  }

  /** Whether a correction or a user's declaration delivers the key. */
  boolean changes(String deliveredKey) {
    return changes.stream().anyMatch(rule -> rule.action().delivers() && rule.covers(deliveredKey));
  }

  /** Without the exception's message, which may quote the value. */
  private void warnOfRejection(String key, Throwable thrown) {
    environment.warnOnce(
        String.format(
            "graft leaves %s to stock Gluten: its declaration rejects the value with %s",
            key, thrown.getClass().getName()));
  }

  private List<DeliveryRule> index(List<DeliveryRule> rules) {
    List<DeliveryRule> own = new ArrayList<>(rules);
    own.removeIf(rule -> rule.channel() != channel);
    for (DeliveryRule rule : own) {
      if (rule.action().delivers() && rule.declaration().isPrefix()) {
        prefixesDelivered.add(rule);
      } else if (rule.action().delivers()) {
        namesDelivered.add(rule.declaration().deliveredKey());
      }
    }
    return own;
  }

  /** One call's map as the rules build it. Each method tells whether it changed the map. */
  private final class Delivery {
    final Map<String, String> conf;
    final Map<String, String> result;
    final Map<String, String> startedWith;
    final Function<String, Optional<String>> ownerDefaults;

    Delivery(
        Map<String, String> conf,
        Map<String, String> result,
        Map<String, String> startedWith,
        Function<String, Optional<String>> ownerDefaults) {
      this.conf = conf;
      this.result = result;
      this.startedWith = startedWith;
      this.ownerDefaults = ownerDefaults;
    }

    boolean apply(DeliveryRule rule) {
      if (rule.companion().isPresent() && !conf.containsKey(rule.companion().get())) {
        return false;
      }
      Declaration declaration = rule.declaration();
      String name = declaration.deliveredKey();
      switch (rule.action()) {
        case DELIVER:
        case DELIVER_UNLESS_STATIC:
          return declaration.isPrefix() ? deliverPrefix(rule) : deliver(declaration, conf);
        case DELIVER_AND_ALLOW_SET:
          environment.allowSet(declaration.key());
          return deliver(declaration, conf);
        case OVERRIDE:
          return rule.isTriggered(conf) && deliver(declaration, emptyMap());
        case HADOOP_USER:
          return put(name, environment.hadoopUser());
        case HADOOP_TOKENS:
          return put(name, environment.hadoopTokens());
        case AS_AT_START_UP:
          return !result.containsKey(name) && deliver(declaration, startedWith);
        case REDACT:
          String own = result.getOrDefault(name, conf.get(name));
          return put(name, Redaction.forNativeCode(own, renaming, result.keySet()));
        case CONVERT:
          return convert(rule);
        case DROP:
          return declaration.isPrefix()
              ? result.keySet().removeIf(rule::covers)
              : result.remove(name) != null;
        case DROP_UNLESS_NAMED:
          return result.keySet().removeIf(key -> rule.covers(key) && isThereByPrefix(key));
      }
      throw new AssertionError(rule.action());
    }

    private boolean deliver(Declaration declaration, Map<String, String> from) {
      Optional<Reading> reading = declaration.read(from, ownerDefaults);
      return reading.isPresent() && put(declaration.deliveredKey(), reading.get().value());
    }

    private boolean deliverPrefix(DeliveryRule rule) {
      boolean changed = false;
      for (Map.Entry<String, String> setting : conf.entrySet()) {
        String key = setting.getKey();
        if (!rule.reads(key) || leavesOut(rule, key)) {
          continue;
        }
        String name = rule.nameFor(key);
        // A key's own declaration beats a prefix, unless all that it has is a default.
        if (!namesDelivered.contains(name)
            || !result.containsKey(name)
            || !conf.containsKey(name)) {
          try {
            String value = conf.getOrDefault(name, setting.getValue());
            changed |= put(name, rule.declaration().normalize(value));
          } catch (Throwable thrown) {
            warnOfRejection(key, thrown);
          }
        }
      }
      return changed;
    }

    private boolean convert(DeliveryRule rule) {
      Declaration declaration = rule.declaration();
      boolean changed = false;
      for (String key : declaration.isPrefix() ? result.keySet() : declaration.keysRead()) {
        String value = result.get(key);
        if (value != null && rule.covers(key)) {
          changed |= put(key, declaration.normalize(value));
        }
      }
      return changed;
    }

    /** Any other key is listed by name, if only by a fork. */
    private boolean isThereByPrefix(String key) {
      return !namesDelivered.contains(key)
          && prefixesDelivered.stream().anyMatch(rule -> rule.covers(key) && !leavesOut(rule, key));
    }

    private boolean leavesOut(DeliveryRule prefix, String key) {
      return prefix.action() == Action.DELIVER_UNLESS_STATIC && environment.isStatic(key);
    }

    private boolean put(String key, String value) {
      return !value.equals(result.put(key, value));
    }
  }
}
