package dev.graft.gluten;

import com.google.auto.value.AutoValue;

/** A rule, and the table, correction or place that it came from. */
@AutoValue
abstract class SourcedRule {
  static final String BUILT_IN = "built in";

  static SourcedRule of(DeliveryRule rule, String source) {
    return new AutoValue_SourcedRule(rule, source);
  }

  abstract DeliveryRule rule();

  abstract String source();

  /** The rule in words that hold no value. */
  final String declaration() {
    return rule()
        .trigger()
        .map(trigger -> rule().declaration().key() + " while " + trigger + " is true")
        .orElse(rule().declaration().toString());
  }

  @Override
  public final String toString() {
    return declaration() + " (" + source() + ")";
  }
}
