package dev.graft.gluten;

import com.google.auto.value.AutoValue;
import dev.graft.api.Declaration;
import dev.graft.api.Mutability;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a declaration does on one channel. */
@AutoValue
abstract class DeliveryRule {
  static final String BUILT_IN = "built in";

  /** What is done with the key. */
  enum Action {
    DELIVER,
    /** Leaves out the keys that {@code SQLConf} knows as static at the moment of the call. */
    DELIVER_UNLESS_STATIC,
    /** Also lets a session {@code SET} a key that Gluten has registered as static. */
    DELIVER_AND_ALLOW_SET,
    /** While its trigger is true, delivers the declaration's default in place of any value. */
    OVERRIDE,
    HADOOP_USER,
    HADOOP_TOKENS,
    /** Fills in the value that the backend started with, or before that the default. */
    AS_AT_START_UP,
    /** Delivers the pattern of secret keys, which includes the one that would be delivered. */
    REDACT,
    /** Normalizes the value that would be delivered, and adds no key. */
    CONVERT,
    DROP,
    /** Spares a key that is delivered by name, because native code may fail without it. */
    DROP_UNLESS_NAMED;

    boolean drops() {
      return this == DROP || this == DROP_UNLESS_NAMED;
    }

    boolean delivers() {
      return !drops() && this != CONVERT;
    }
  }

  /** Puts a key on the channels of its mutability, and takes a static one off the session's. */
  static Stream<DeliveryRule> following(Declaration declaration, Action drop, String source) {
    Builder rule = builder().declaration(declaration).source(source);
    DeliveryRule backend = rule.channel(Channel.BACKEND).build();
    rule.action(declaration.mutability() == Mutability.STATIC ? drop : Action.DELIVER);
    return Stream.of(backend, rule.channel(Channel.SESSION).build());
  }

  static Builder builder() {
    return new AutoValue_DeliveryRule.Builder().action(Action.DELIVER).suffix("").source(BUILT_IN);
  }

  abstract Declaration declaration();

  abstract Channel channel();

  abstract Action action();

  /** What the keys under a prefix must end in. */
  abstract String suffix();

  /** The Boolean key that an override turns on. */
  abstract Optional<String> trigger();

  /** A key without which the rule does nothing. */
  abstract Optional<String> companion();

  abstract Optional<Correction> correction();

  /** The table, correction or place that it came from. */
  abstract String source();

  abstract Builder toBuilder();

  /** The rule in words that hold no value. */
  final String description() {
    return trigger()
        .map(trigger -> declaration().key() + " while " + trigger + " is true")
        .orElse(declaration().toString());
  }

  @Override
  public final String toString() {
    return description() + " (" + source() + ")";
  }

  /** Throws, as Scala's {@code toBoolean} does, if the trigger is neither true nor false. */
  final boolean isTriggered(Map<String, String> conf) {
    String value = trigger().map(conf::get).orElse("false");
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("it is neither true nor false");
    }
    return value.equalsIgnoreCase("true");
  }

  /** Every key, or prefix, that it names. */
  final Stream<String> keys() {
    return Stream.concat(
        declaration().keysRead().stream(),
        Stream.of(trigger(), companion()).filter(Optional::isPresent).map(Optional::get));
  }

  /** Whether a user who sets the key may affect what it delivers. */
  final boolean reads(String key) {
    if (trigger().isPresent()) {
      return trigger().get().equals(key);
    }
    return declaration().isPrefix()
        ? startsWith(key, declaration().key()) && key.endsWith(suffix())
        : declaration().keysRead().contains(key);
  }

  /** Whether, in this conf, the key is the one that supplies its value or triggers it. */
  final boolean takes(String key, Map<String, String> conf) {
    if (!reads(key) || !conf.containsKey(key)) {
      return false;
    }
    if (trigger().isPresent()) {
      return Boolean.parseBoolean(conf.get(key));
    }
    Stream<String> candidates =
        declaration().isPrefix() ? Stream.of(nameFor(key), key) : declaration().keysRead().stream();
    return candidates.filter(conf::containsKey).findFirst().equals(Optional.of(key));
  }

  /** What native code receives for a key that it {@link #reads}. */
  final String nameFor(String key) {
    Declaration own = declaration();
    if (!own.isPrefix()) {
      return own.deliveredKey();
    }
    // The key itself, if it can be, because it knows its hash.
    return own.keysRead().size() == 1
        ? key
        : own.deliveredKey() + key.substring(own.key().length());
  }

  /** Whether it is about a key as native code receives it. */
  final boolean covers(String deliveredKey) {
    Declaration own = declaration();
    return own.isPrefix()
        ? deliveredKey.startsWith(own.deliveredKey()) && deliveredKey.endsWith(suffix())
        : deliveredKey.equals(own.deliveredKey());
  }

  /** Whether it gives one key, by name, to the channel. */
  final boolean names(String deliveredKey, Channel channel) {
    return channel() == channel
        && action().delivers()
        && !declaration().isPrefix()
        && declaration().deliveredKey().equals(deliveredKey);
  }

  /** Nearly all keys start alike, so it is quicker to look at the end of the prefix first. */
  static boolean startsWith(String key, String prefix) {
    int end = prefix.length() - 1;
    return key.length() > end && key.charAt(end) == prefix.charAt(end) && key.startsWith(prefix);
  }

  @AutoValue.Builder
  interface Builder {
    Builder declaration(Declaration declaration);

    Builder channel(Channel channel);

    Builder action(Action action);

    Builder suffix(String suffix);

    Builder trigger(String key);

    Builder companion(String key);

    Builder correction(Correction correction);

    Builder source(String source);

    DeliveryRule build();
  }
}
