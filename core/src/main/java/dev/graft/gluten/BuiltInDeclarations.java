package dev.graft.gluten;

import static java.util.stream.Collectors.toList;

import dev.graft.api.Declaration;
import dev.graft.api.Mutability;
import dev.graft.gluten.DeliveryRule.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Gluten's own lists, and the corrections to them, for one version and backend. */
public final class BuiltInDeclarations {
  private static final List<String> OWNERS =
      Arrays.asList("common", "velox", "clickhouse", "spark", "hadoop");

  private BuiltInDeclarations() {}

  public static List<DeliveryRule> stock(GlutenVersion version, String backend) {
    List<DeliveryRule> rules = new ArrayList<>();
    OWNERS.forEach(
        owner -> rules.addAll(DeclarationTable.read(owner, section -> true, version, backend)));
    return rules;
  }

  public static List<DeliveryRule> corrections(
      Set<Correction> wanted, GlutenVersion version, String backend) {
    List<DeliveryRule> rules = new ArrayList<>();
    if (wanted.contains(Correction.MUTABILITY)) {
      rules.addAll(followingMutability(stock(version, backend)));
    }
    rules.addAll(
        DeclarationTable.read(
            "corrections",
            section -> wanted.stream().anyMatch(name -> name.toString().equals(section)),
            version,
            backend));
    return rules;
  }

  /** The keys that a session may set, to no effect. ClickHouse has no session channel. */
  static List<Declaration> readOnlyAtStartUp(GlutenVersion version, String backend) {
    List<DeliveryRule> rules =
        DeclarationTable.read(
            "corrections", Correction.MUTABILITY.toString()::equals, version, backend);
    OWNERS.stream()
        .filter(owner -> !owner.equals("clickhouse"))
        .forEach(
            owner -> rules.addAll(DeclarationTable.read(owner, section -> true, version, backend)));
    return rules.stream()
        .map(DeliveryRule::declaration)
        .filter(each -> each.mutability() == Mutability.STATIC && !each.isPrefix())
        .collect(toList());
  }

  /** Moves each listed key onto the channels of its mutability. Defaults stay where they are. */
  private static List<DeliveryRule> followingMutability(List<DeliveryRule> stock) {
    List<DeliveryRule> rules = new ArrayList<>();
    for (DeliveryRule rule : stock) {
      Declaration declared = rule.declaration();
      if (declared.isPrefix() || rule.action() != Action.DELIVER) {
        continue;
      }
      Declaration whenSet =
          Declaration.builder(declared.key(), declared.mutability())
              .normalize(declared::normalize)
              .build();
      for (Channel channel : Channel.of(declared.mutability())) {
        if (stock.stream().noneMatch(other -> other.names(declared.key(), channel))) {
          rules.add(DeliveryRule.of(whenSet, channel, Action.DELIVER));
        }
      }
      if (declared.mutability() == Mutability.STATIC) {
        rules.add(DeliveryRule.of(whenSet, Channel.SESSION, Action.DROP));
      }
    }
    return rules;
  }
}
