package dev.graft.gluten;

import com.google.auto.value.AutoValue;
import dev.graft.api.Declaration;
import dev.graft.api.Mutability;
import dev.graft.gluten.DeliveryRule.Action;
import java.util.ArrayList;
import java.util.List;

/** A user's or a component's declaration, and the place that it came from. */
@AutoValue
public abstract class SourcedDeclaration {
  SourcedDeclaration() {}

  public static SourcedDeclaration of(Declaration declaration, String source) {
    return new AutoValue_SourcedDeclaration(declaration, source);
  }

  public abstract Declaration declaration();

  public abstract String source();

  /** Whether the two are about the same key, as set or as delivered. */
  public final boolean overlaps(Declaration other) {
    Declaration own = declaration();
    return own.isPrefix() == other.isPrefix()
        && (own.key().equals(other.key()) || own.deliveredKey().equals(other.deliveredKey()));
  }

  /** A static key leaves the session channel, where one of Gluten's prefixes may have put it. */
  public final List<DeliveryRule> rules() {
    Declaration own = declaration();
    List<DeliveryRule> rules = new ArrayList<>();
    Channel.of(own.mutability()).forEach(to -> rules.add(DeliveryRule.of(own, to, Action.DELIVER)));
    if (own.mutability() == Mutability.STATIC) {
      rules.add(DeliveryRule.of(own, Channel.SESSION, Action.DROP_UNLESS_NAMED));
    }
    return rules;
  }

  /** For messages, so without the declaration's default. */
  @Override
  public final String toString() {
    return "the declaration of " + declaration().key() + " in " + source();
  }
}
