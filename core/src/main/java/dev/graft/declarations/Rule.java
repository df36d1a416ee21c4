package dev.graft.declarations;

import com.google.auto.value.AutoValue;
import dev.graft.api.Declaration;

/** What a declaration does on one channel. */
@AutoValue
public abstract class Rule {
  /** Users' declarations only deliver. The rest is what stock Gluten and the corrections need. */
  public enum Action {
    DELIVER,
    /** Leaves out the keys that {@code SQLConf} knows as static at the moment of the call. */
    DELIVER_UNLESS_STATIC,
    HADOOP_USER,
    HADOOP_TOKENS,
    DROP
  }

  Rule() {}

  static Rule of(Declaration declaration, Channel channel, Action action) {
    return new AutoValue_Rule(declaration, channel, action);
  }

  public abstract Declaration declaration();

  public abstract Channel channel();

  public abstract Action action();

  /** Whether it gives one key, by name, to the channel. */
  public final boolean names(String deliveredKey, Channel channel) {
    return channel() == channel
        && action() != Action.DROP
        && !declaration().isPrefix()
        && declaration().deliveredKey().equals(deliveredKey);
  }
}
