package dev.graft.gluten;

import dev.graft.api.Declaration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hides what Spark would hide, and follows it where a declaration gives it another name. */
final class Redaction {
  private static final String HIDDEN = "*********(redacted)";

  /** A shorter value, such as "true", would hide every flag. */
  private static final int SHORTEST_SECRET = 6;

  /** A fork may copy one to another key. */
  private final Set<String> secrets = new HashSet<>();

  private final List<Pattern> marks;
  private final List<DeliveryRule> rules;

  /** Takes values of {@code spark.redaction.regex}, and every rule that may deliver a key. */
  Redaction(List<Pattern> marks, List<DeliveryRule> rules, Map<String, String> conf) {
    this.marks = marks;
    this.rules = rules;
    conf.forEach(
        (key, value) -> {
          if (isMarked(key) && value.length() >= SHORTEST_SECRET) {
            secrets.add(value);
          }
        });
  }

  String show(String deliveredKey, String value) {
    Stream<String> sources =
        rules.stream()
            .filter(rule -> rule.covers(deliveredKey))
            .flatMap(rule -> sources(rule.declaration(), deliveredKey));
    boolean secret =
        Stream.concat(Stream.of(deliveredKey, value), sources).anyMatch(this::isMarked);
    return secret || secrets.contains(value) ? HIDDEN : value;
  }

  private static Stream<String> sources(Declaration declaration, String deliveredKey) {
    return declaration.isPrefix()
        ? Stream.of(declaration.key() + deliveredKey.substring(declaration.deliveredKey().length()))
        : declaration.keysRead().stream();
  }

  private boolean isMarked(String text) {
    return marks.stream().anyMatch(mark -> mark.matcher(text).find());
  }
}
