package dev.graft.gluten;

import com.google.auto.value.AutoValue;
import dev.graft.api.Declaration;

/** What a declaration does on one channel. */
@AutoValue
public abstract class DeliveryRule {
  /** What is done with the key. */
  public enum Action {
    DELIVER,
    /** Leaves out the keys that {@code SQLConf} knows as static at the moment of the call. */
    DELIVER_UNLESS_STATIC,
    HADOOP_USER,
    HADOOP_TOKENS,
    DROP,
    /** Spares a key that is delivered by name, because native code may fail without it. */
    DROP_UNLESS_NAMED;

    public boolean drops() {
      return this == DROP || this == DROP_UNLESS_NAMED;
    }
  }

  DeliveryRule() {}

  static DeliveryRule of(Declaration declaration, Channel channel, Action action) {
    return of(declaration, channel, action, "");
  }

  static DeliveryRule of(Declaration declaration, Channel channel, Action action, String suffix) {
    return new AutoValue_DeliveryRule(declaration, channel, action, suffix);
  }

  public abstract Declaration declaration();

  public abstract Channel channel();

  public abstract Action action();

  /** What the keys under a prefix must end in. */
  public abstract String suffix();

  /** Whether it is about a key as native code receives it. */
  public final boolean covers(String deliveredKey) {
    Declaration own = declaration();
    return own.isPrefix()
        ? deliveredKey.startsWith(own.deliveredKey())
        : deliveredKey.equals(own.deliveredKey());
  }

  /** Whether it gives one key, by name, to the channel. */
  final boolean names(String deliveredKey, Channel channel) {
    return channel() == channel
        && !action().drops()
        && !declaration().isPrefix()
        && declaration().deliveredKey().equals(deliveredKey);
  }
}
