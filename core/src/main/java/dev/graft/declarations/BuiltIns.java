package dev.graft.declarations;

import static java.util.stream.Collectors.toList;

import dev.graft.api.Declaration;
import dev.graft.api.Mutability;
import dev.graft.declarations.Rule.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Gluten's own lists, and the corrections to them, for one version and backend. */
public final class BuiltIns {
  private static final List<String> OWNERS =
      Arrays.asList("common", "velox", "clickhouse", "spark", "hadoop");

  private BuiltIns() {}

  public static List<Rule> stock(GlutenVersion version, String backend) {
    List<Rule> rules = new ArrayList<>();
    OWNERS.forEach(owner -> rules.addAll(Table.read(owner, section -> true, version, backend)));
    return rules;
  }

  public static List<Rule> corrections(
      Set<Correction> wanted, GlutenVersion version, String backend) {
    List<Rule> rules = new ArrayList<>();
    if (wanted.contains(Correction.MUTABILITY)) {
      rules.addAll(followingMutability(stock(version, backend)));
    }
    rules.addAll(
        Table.read(
            "corrections",
            section -> wanted.stream().anyMatch(name -> name.toString().equals(section)),
            version,
            backend));
    return rules;
  }

  /** The keys that a session may set, to no effect. ClickHouse has no session channel. */
  public static List<Declaration> readOnlyAtStartUp(GlutenVersion version, String backend) {
    List<Rule> rules = corrections(EnumSet.of(Correction.MUTABILITY), version, backend);
    List<Rule> clickHouse = Table.read("clickhouse", section -> true, version, backend);
    return rules.stream()
        .filter(
            rule ->
                clickHouse.stream()
                    .noneMatch(own -> own.names(rule.declaration().key(), Channel.BACKEND)))
        .filter(rule -> rule.action() == Action.DROP)
        .map(Rule::declaration)
        .collect(toList());
  }

  /** Moves each listed key onto the channels of its mutability. Defaults stay where they are. */
  private static List<Rule> followingMutability(List<Rule> stock) {
    List<Rule> rules = new ArrayList<>();
    for (Rule rule : stock) {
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
          rules.add(Rule.of(whenSet, channel, Action.DELIVER));
        }
      }
      if (declared.mutability() == Mutability.STATIC) {
        rules.add(Rule.of(whenSet, Channel.SESSION, Action.DROP));
      }
    }
    return rules;
  }
}
