package dev.graft.gluten;

import static java.util.Collections.emptyMap;
import static java.util.Collections.emptySet;

import dev.graft.api.Declaration;
import dev.graft.gluten.DeliveryRule.Action;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The lookup for one channel, in two layers: what stock Gluten delivers, and the changes that
 * corrections and users lay over it. It is immutable, and knows no key.
 */
final class ChannelRules {
  private final Channel channel;
  private final GlutenEnvironment environment;
  private final Function<String, Optional<String>> ownerDefaults;
  private final List<DeliveryRule> stock;
  private final List<DeliveryRule> changes;

  private final Set<String> namesDelivered = new HashSet<>();

  /** Of the changes to one key, the last wins. */
  ChannelRules(
      Channel channel,
      List<DeliveryRule> stock,
      List<DeliveryRule> changes,
      GlutenEnvironment environment) {
    this.channel = channel;
    this.environment = environment;
    this.ownerDefaults = environment::ownerDefault;
    this.stock = index(stock);
    this.changes = index(changes);
  }

  /** Throws where stock Gluten does. */
  Map<String, String> stock(Map<String, String> conf) {
    Map<String, String> result = new HashMap<>(2 * stock.size());
    for (DeliveryRule rule : stock) {
      apply(rule, conf, result, emptySet());
    }
    return result;
  }

  /**
   * A change that fails is left out, so the key arrives as it would without that change.
   *
   * @param ownKeys the keys that this Gluten delivers and the built-in lists do not
   */
  void change(Map<String, String> conf, Map<String, String> result, Set<String> ownKeys) {
    for (DeliveryRule rule : changes) {
      try {
        apply(rule, conf, result, ownKeys);
      } catch (Throwable thrown) {
        warnOfRejection(rule.declaration().key(), thrown);
      }
    }
  }

  /** Whether a correction or a user's declaration delivers the key. */
  boolean changes(String deliveredKey) {
    return changes.stream().anyMatch(rule -> !rule.action().drops() && rule.covers(deliveredKey));
  }

  private void apply(
      DeliveryRule rule,
      Map<String, String> conf,
      Map<String, String> result,
      Set<String> ownKeys) {
    Declaration declaration = rule.declaration();
    switch (rule.action()) {
      case HADOOP_USER:
        result.put(declaration.deliveredKey(), environment.hadoopUser());
        break;
      case HADOOP_TOKENS:
        result.put(declaration.deliveredKey(), environment.hadoopTokens());
        break;
      case DROP:
        if (declaration.isPrefix()) {
          result.keySet().removeIf(key -> rule.covers(key));
        } else {
          result.remove(declaration.deliveredKey());
        }
        break;
      case DROP_UNLESS_NAMED:
        result
            .keySet()
            .removeIf(
                key -> rule.covers(key) && !namesDelivered.contains(key) && !ownKeys.contains(key));
        break;
      case OVERRIDE:
        if (rule.isTriggered(conf)) {
          applyKey(declaration, emptyMap(), result);
        }
        break;
      case DELIVER_AND_ALLOW_SET:
        environment.allowSet(declaration.key());
        applyKey(declaration, conf, result);
        break;
      case DELIVER:
      case DELIVER_UNLESS_STATIC:
        if (declaration.isPrefix()) {
          applyPrefix(rule, conf, result);
        } else {
          applyKey(declaration, conf, result);
        }
        break;
    }
  }

  private void applyKey(
      Declaration declaration, Map<String, String> conf, Map<String, String> result) {
    declaration
        .read(conf, ownerDefaults)
        .ifPresent(reading -> result.put(declaration.deliveredKey(), reading.value()));
  }

  private void applyPrefix(
      DeliveryRule rule, Map<String, String> conf, Map<String, String> result) {
    Declaration prefix = rule.declaration();
    for (Map.Entry<String, String> setting : conf.entrySet()) {
      String key = setting.getKey();
      if (!rule.reads(key)
          || (rule.action() == Action.DELIVER_UNLESS_STATIC && environment.isStatic(key))) {
        continue;
      }
      String name = rule.nameFor(key);
      // A key's own declaration beats a prefix, unless all that it has is a default.
      if (!namesDelivered.contains(name) || !result.containsKey(name) || !conf.containsKey(name)) {
        try {
          result.put(name, prefix.normalize(conf.getOrDefault(name, setting.getValue())));
        } catch (Throwable thrown) {
          warnOfRejection(key, thrown);
        }
      }
    }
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
      Declaration declaration = rule.declaration();
      if (!declaration.isPrefix() && !rule.action().drops()) {
        namesDelivered.add(declaration.deliveredKey());
      }
    }
    return own;
  }
}
