package dev.graft.gluten;

import dev.graft.api.Declaration;
import dev.graft.api.Mutability;
import dev.graft.gluten.DeliveryRule.Action;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** The declarations in force, with their conflicts settled. A new declaration makes a new one. */
final class DeclarationRegistry {
  private final List<DeliveryRule> stock;
  private final List<DeliveryRule> corrections;
  private final GlutenEnvironment environment;
  private final ChannelRules backend;
  private final ChannelRules session;

  /** What is laid over the stock rules. The most specific comes last, and so wins. */
  private final List<DeliveryRule> changes;

  final List<SourcedDeclaration> declared;

  DeclarationRegistry(
      List<DeliveryRule> stock,
      List<DeliveryRule> corrections,
      List<SourcedDeclaration> declared,
      GlutenEnvironment environment) {
    this.stock = stock;
    this.corrections = corrections;
    this.declared = declared;
    this.environment = environment;
    changes = new ArrayList<>(corrections);
    declared.stream()
        .sorted(Comparator.comparingInt(each -> specificity(each.declaration())))
        // One of Gluten's prefixes may have put a static key on the session channel.
        .flatMap(
            each ->
                DeliveryRule.following(each.declaration(), Action.DROP_UNLESS_NAMED, each.source()))
        .forEachOrdered(changes::add);
    backend = new ChannelRules(Channel.BACKEND, stock, changes, environment);
    session = new ChannelRules(Channel.SESSION, stock, changes, environment);
  }

  ChannelRules rules(Channel channel) {
    return channel == Channel.BACKEND ? backend : session;
  }

  /** Every rule in force. The one that wins comes first. */
  List<DeliveryRule> byPrecedence() {
    List<DeliveryRule> rules = new ArrayList<>(stock);
    rules.sort(Comparator.comparing(rule -> !rule.declaration().isPrefix()));
    rules.addAll(changes);
    Collections.reverse(rules);
    return rules;
  }

  /**
   * Adds those that are new. Of two that conflict the earlier stands, and both beat a built-in one.
   *
   * @param late whether the backend channel has been delivered
   */
  DeclarationRegistry with(List<SourcedDeclaration> found, boolean late) {
    List<SourcedDeclaration> accepted = new ArrayList<>(declared);
    for (SourcedDeclaration next : found) {
      Optional<SourcedDeclaration> rival =
          accepted.stream().filter(each -> each.overlaps(next.declaration())).findFirst();
      if (!rival.isPresent()) {
        accepted.add(next);
        warnOfOverride(next);
        if (late) {
          environment.warnOnce(
              "graft found " + next + " too late for the start of Gluten's backend");
        }
      } else if (!rival.get().declaration().equals(next.declaration())) {
        environment.warnOnce("graft skips " + next + ": it conflicts with " + rival.get());
      }
    }
    return accepted.size() == declared.size()
        ? this
        : new DeclarationRegistry(stock, corrections, accepted, environment);
  }

  /**
   * Owners register keys as their classes load, so this is worth asking more than once.
   *
   * @param readOnlyAtStartUp keys that are rightly declared static, whatever their owner says
   */
  void checkAgainstOwners(List<Declaration> readOnlyAtStartUp) {
    for (SourcedDeclaration own : declared) {
      if (own.declaration().mutability() != Mutability.STATIC
          || readOnlyAtStartUp.stream().noneMatch(own::overlaps)) {
        checkRegistration(own);
      }
      checkOwnerDefault(own);
    }
  }

  private void checkOwnerDefault(SourcedDeclaration own) {
    Function<String, Optional<String>> reporting =
        key -> {
          if (!environment.ownerDefault(key).isPresent()) {
            environment.warnOnce(
                "graft finds no default of " + key + " in Spark or Gluten, for " + own);
          }
          return Optional.empty();
        };
    // With nothing set, only an owner's default is asked for.
    own.declaration().read(Collections.emptyMap(), reporting);
  }

  private void warnOfOverride(SourcedDeclaration own) {
    // Another key that only feeds a built-in one, with as=, replaces nothing.
    if (stock.stream()
        .map(DeliveryRule::declaration)
        .filter(builtIn -> builtIn.key().equals(own.declaration().key()))
        .anyMatch(builtIn -> own.overlaps(builtIn) && !builtIn.equals(own.declaration()))) {
      environment.warnOnce("graft lays " + own + " over the built-in declaration, which differs");
    }
  }

  private void checkRegistration(SourcedDeclaration own) {
    Mutability declared = own.declaration().mutability();
    Mutability registered = environment.registration(own.declaration().key()).orElse(declared);
    if (registered != declared) {
      environment.warnOnce(
          String.format(
              "graft follows %s, which says %s, but SQLConf treats the key as %s",
              own, word(declared), word(registered)));
    }
  }

  private static int specificity(Declaration declaration) {
    return declaration.isPrefix() ? declaration.key().length() : Integer.MAX_VALUE;
  }

  private static String word(Mutability mutability) {
    return mutability.name().toLowerCase(Locale.ROOT);
  }
}
