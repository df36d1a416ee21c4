package dev.graft.gluten;

import com.google.auto.value.AutoValue;
import dev.graft.api.Declaration;

/** A user's or a component's declaration, and the place that it came from. */
@AutoValue
public abstract class SourcedDeclaration {
  SourcedDeclaration() {}

  static SourcedDeclaration of(Declaration declaration, String source) {
    return new AutoValue_SourcedDeclaration(declaration, source);
  }

  public abstract Declaration declaration();

  public abstract String source();

  /** Whether the two are about the same key, as set or as delivered. */
  final boolean overlaps(Declaration other) {
    Declaration own = declaration();
    return own.isPrefix() == other.isPrefix()
        && (own.key().equals(other.key()) || own.deliveredKey().equals(other.deliveredKey()));
  }

  /** For messages, so without the declaration's default. */
  @Override
  public final String toString() {
    return "the declaration of " + declaration().key() + " in " + source();
  }
}
