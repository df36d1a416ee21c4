package com.acme.cache;

import dev.graft.api.Declaration;
import dev.graft.api.DeclarationProvider;
import dev.graft.api.Mutability;
import dev.graft.api.Reading;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A third party's component. Its simpler keys are in {@code declarations-v1.conf}. */
public final class CacheSettings implements DeclarationProvider {
  private static final Declaration CODEC =
      Declaration.builder("spark.acme.cache.codec", Mutability.MODIFIABLE)
          .fallback("spark.io.compression.codec")
          .ownerDefault()
          .upperCase()
          .build();

  @Override
  public List<Declaration> declarations(String backend) {
    return Collections.singletonList(CODEC);
  }

  /** Names the key to blame, as a message about an unsupported codec would. */
  public static String describeCodec(Map<String, String> conf) {
    Reading codec = CODEC.read(conf).get();
    return codec.value() + " from " + (codec.isDefault() ? "the default of " : "") + codec.key();
  }
}
