package dev.graft.gluten;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells which declaration, from which source, delivers a key. */
final class DeclarationOrigins {
  /** The one that wins comes first. */
  private final List<Sourced> rules = new ArrayList<>();

  DeclarationOrigins(
      GlutenVersion version,
      String backend,
      Set<Correction> corrections,
      List<SourcedDeclaration> declared) {
    List<DeliveryRule> stock = BuiltInDeclarations.stock(version, backend);
    stock.sort(Comparator.comparing(rule -> !rule.declaration().isPrefix()));
    prepend(stock, "built in");
    for (Correction each : corrections) {
      prepend(
          BuiltInDeclarations.corrections(EnumSet.of(each), version, backend),
          "the correction " + each);
    }
    DeclarationRegistry.bySpecificity(declared)
        .forEach(each -> prepend(each.rules(), each.source()));
  }

  List<DeliveryRule> rules() {
    return rules.stream().map(each -> each.rule).collect(toList());
  }

  /** Takes the value as it may be shown. */
  DeliveredSetting explain(String deliveredKey, Channel channel, String value) {
    Optional<Sourced> origin =
        rules.stream()
            .filter(
                each ->
                    each.rule.channel() == channel
                        && !each.rule.action().drops()
                        && each.rule.covers(deliveredKey))
            .findFirst();
    return DeliveredSetting.of(
        deliveredKey,
        channel,
        value,
        origin.map(found -> found.rule.declaration().toString()),
        origin.map(found -> found.source).orElse("this Gluten's own list"));
  }

  private void prepend(List<DeliveryRule> added, String source) {
    added.forEach(rule -> rules.add(0, new Sourced(rule, source)));
  }

  private static final class Sourced {
    final DeliveryRule rule;
    final String source;

    Sourced(DeliveryRule rule, String source) {
      this.rule = rule;
      this.source = source;
    }
  }
}
