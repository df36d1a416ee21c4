package dev.graft.gluten;

import com.google.auto.value.AutoValue;
import java.util.Optional;

/**
 * What a correction does to one key on one channel. No value means that the key is not delivered.
 */
@AutoValue
public abstract class CorrectionEffect {
  CorrectionEffect() {}

  static CorrectionEffect of(
      Correction correction,
      String key,
      Channel channel,
      Optional<String> before,
      Optional<String> after) {
    return new AutoValue_CorrectionEffect(correction, key, channel, before, after);
  }

  public abstract Correction correction();

  public abstract String key();

  public abstract Channel channel();

  public abstract Optional<String> before();

  public abstract Optional<String> after();
}
