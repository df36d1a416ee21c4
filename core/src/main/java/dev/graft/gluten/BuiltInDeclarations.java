package dev.graft.gluten;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import dev.graft.api.Declaration;
import dev.graft.api.Mutability;
import dev.graft.gluten.DeliveryRule.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Gluten's own lists, and the corrections to them, for one version and backend. */
final class BuiltInDeclarations {
  private static final List<String> OWNERS =
      Arrays.asList("common", "velox", "clickhouse", "spark", "hadoop");

  private BuiltInDeclarations() {}

  static List<DeliveryRule> stock(GlutenVersion version, String backend) {
    return stock(OWNERS.stream(), version, backend);
  }

  static List<DeliveryRule> corrections(Set<Correction> wanted, GlutenBuild build, String backend) {
    DeclarationTable table = DeclarationTable.of("corrections", build.lists(), backend);
    List<DeliveryRule> rules = new ArrayList<>();
    for (Correction correction : new TreeSet<>(wanted)) {
      Stream<DeliveryRule> moved =
          correction == Correction.MUTABILITY
              ? followingMutability(stock(build.lists(), backend))
              : Stream.empty();
      Stream.concat(moved, table.section(correction.toString()).stream())
          .map(
              rule ->
                  rule.toBuilder().correction(correction).source("the correction " + correction))
          .forEach(rule -> rules.add(rule.build()));
    }
    // Native code that Graft does not know may read any key.
    rules.removeIf(rule -> rule.action().drops() && !build.hasKnownNativeCode(backend));
    return rules;
  }

  /** The keys that a session may set, to no effect. ClickHouse has no session channel. */
  static List<Declaration> readOnlyAtStartUp(GlutenVersion version, String backend) {
    List<DeliveryRule> rules =
        stock(OWNERS.stream().filter(owner -> !owner.equals("clickhouse")), version, backend);
    rules.addAll(
        DeclarationTable.of("corrections", version, backend)
            .section(Correction.MUTABILITY.toString()));
    return rules.stream()
        .map(DeliveryRule::declaration)
        .filter(each -> each.mutability() == Mutability.STATIC && !each.isPrefix())
        .collect(toList());
  }

  private static List<DeliveryRule> stock(
      Stream<String> owners, GlutenVersion version, String backend) {
    return owners
        .flatMap(owner -> DeclarationTable.of(owner, version, backend).section("").stream())
        .collect(toCollection(ArrayList::new));
  }

  /** Moves each listed key onto the channels of its mutability. Defaults stay where they are. */
  private static Stream<DeliveryRule> followingMutability(List<DeliveryRule> stock) {
    return stock.stream()
        .filter(rule -> !rule.declaration().isPrefix() && rule.action() == Action.DELIVER)
        .map(DeliveryRule::declaration)
        .map(each -> Declaration.builder(each.key(), each.mutability()).normalize(each::normalize))
        .flatMap(
            whenSet -> DeliveryRule.following(whenSet.build(), Action.DROP, DeliveryRule.BUILT_IN))
        .filter(
            rule ->
                rule.action().drops()
                    || stock.stream()
                        .noneMatch(other -> other.names(rule.declaration().key(), rule.channel())));
  }
}
