package dev.graft.gluten;

import com.google.auto.value.AutoValue;
import java.util.Optional;

/** A key as native code receives it on one channel. */
@AutoValue
public abstract class DeliveredSetting {
  DeliveredSetting() {}

  static DeliveredSetting of(
      String key, Channel channel, String value, Optional<String> declaration, String source) {
    return new AutoValue_DeliveredSetting(key, channel, value, declaration, source);
  }

  public abstract String key();

  public abstract Channel channel();

  public abstract String value();

  /** The declaration behind it, in words that hold no value. A fork's own key has none. */
  public abstract Optional<String> declaration();

  /** Where that was declared. */
  public abstract String source();
}
