package dev.graft.gluten;

import static java.util.Collections.emptyMap;
import static java.util.Collections.emptySet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.graft.api.Declaration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Answers the calls of one Gluten, for one backend, from any thread and without locks.
 *
 * <p>A version number cannot tell a fork from the real thing. So on every call Gluten's own method
 * runs too, and is compared with the built-in declarations. Its result is the base of every answer,
 * so the mode changes no delivery: overlay only says that the built-in lists do not describe this
 * Gluten.
 */
public final class NativeConfResolver {
  private static final int MAX_SURROUNDINGS = 1000;

  private final GlutenBuild build;
  private final Set<Correction> corrections;
  private final GlutenEnvironment environment;
  private final List<Declaration> readOnlyAtStartUp;
  private final AtomicReference<DeclarationRegistry> registry;
  private final AtomicBoolean overlay = new AtomicBoolean();
  private final Set<Integer> searched = ConcurrentHashMap.newKeySet();
  private final Set<Channel> delivered = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable StaticConfWatcher> startUp = new AtomicReference<>();

  public NativeConfResolver(
      GlutenBuild build, String backend, Set<Correction> wanted, GlutenEnvironment environment) {
    this.build = build;
    this.corrections = wanted;
    this.environment = environment;
    registry =
        new AtomicReference<>(
            new DeclarationRegistry(
                BuiltInDeclarations.stock(build.lists(), backend),
                BuiltInDeclarations.corrections(wanted, build.lists(), backend),
                environment));
    readOnlyAtStartUp = BuiltInDeclarations.readOnlyAtStartUp(build.lists(), backend);
  }

  /** Returns a new, mutable map, or nothing if Gluten's own method must run, and throw. */
  public Optional<Map<String, String>> deliver(Channel channel, NativeConfCall call) {
    Map<String, String> conf = call.settings();
    // First, because it initialises the conf objects that own defaults and registrations.
    CallResult original = CallResult.of(call::original);
    DeclarationRegistry current = discover();
    ChannelRules rules = current.rules(channel);
    build.overlayReason().ifPresent(this::layOver);
    if (!overlay.get()) {
      // Twice, because a token or a static key may have changed between the two sides.
      findDifference(channel, rules, call, conf, original)
          .flatMap(
              once -> findDifference(channel, rules, call, conf, CallResult.of(call::original)))
          .ifPresent(this::layOver);
    }
    Set<String> ownKeys = emptySet();
    if (overlay.get()) {
      ownKeys = original.keysBeyond(CallResult.of(() -> rules.stock(conf)));
    } else if (!delivered.contains(channel)) {
      environment.infoOnce("graft gluten version=" + build.version() + " mode=registry");
    }

    Optional<Map<String, String>> result = original.result();
    if (result.isPresent()) {
      rules.change(conf, result.get(), ownKeys);
      watchStartUpKeys(channel, conf, result.get().keySet(), current);
      if (delivered.add(channel)) {
        report(channel, rules, result.get().keySet());
      }
    }
    return result;
  }

  /**
   * What two JVMs must agree on to deliver alike: the key of each declaration and correction, with
   * a hash in place of its text, which may hold a secret default.
   */
  public Map<String, Integer> signature() {
    Map<String, Integer> signature = new TreeMap<>();
    declared()
        .forEach(
            each ->
                signature.merge(
                    each.declaration().key(), each.declaration().hashCode(), Integer::sum));
    corrections.forEach(correction -> signature.put("the correction " + correction, 0));
    return signature;
  }

  List<SourcedDeclaration> declared() {
    return requireNonNull(registry.get()).declared();
  }

  List<Declaration> readOnlyAtStartUp() {
    return readOnlyAtStartUp;
  }

  boolean isOverlay() {
    return overlay.get();
  }

  private DeclarationRegistry discover() {
    int declarationSourcesHash = environment.declarationSourcesHash();
    if (!searched.contains(declarationSourcesHash)) {
      boolean late = delivered.contains(Channel.BACKEND);
      List<SourcedDeclaration> found = environment.declarations();
      registry.updateAndGet(known -> known.with(found, late));
      if (searched.size() >= MAX_SURROUNDINGS) {
        searched.clear();
      }
      searched.add(declarationSourcesHash);
    }
    DeclarationRegistry current = requireNonNull(registry.get());
    current.checkAgainstOwners(readOnlyAtStartUp);
    return current;
  }

  private Optional<String> findDifference(
      Channel channel,
      ChannelRules rules,
      NativeConfCall call,
      Map<String, String> conf,
      CallResult original) {
    Optional<String> keys = CallResult.of(() -> rules.stock(conf)).difference(original);
    if (!keys.isPresent() && !delivered.contains(channel)) {
      // A value that is set hides the default.
      keys =
          CallResult.of(() -> rules.stock(emptyMap()))
              .difference(CallResult.of(call::originalDefaults));
    }
    return keys.map(each -> "its " + channel + " channel differs from that release in " + each);
  }

  private void layOver(String reason) {
    if (overlay.compareAndSet(false, true)) {
      environment.infoOnce("graft gluten version=" + build.version() + " mode=overlay: " + reason);
    }
  }

  private void watchStartUpKeys(
      Channel channel, Map<String, String> conf, Set<String> keys, DeclarationRegistry current) {
    StaticConfWatcher watcher = startUp.get();
    if (channel == Channel.BACKEND && watcher == null) {
      startUp.compareAndSet(null, new StaticConfWatcher(conf, environment));
    } else if (channel == Channel.SESSION && watcher != null) {
      if (corrections.contains(Correction.MUTABILITY)) {
        readOnlyAtStartUp.forEach(each -> watcher.warnOfChanges(each, conf, keys));
      }
      current.declared().forEach(each -> watcher.warnOfChanges(each.declaration(), conf, keys));
    }
  }

  private void report(Channel channel, ChannelRules rules, Set<String> keys) {
    environment.infoOnce(
        String.format(
            "graft gluten delivered on the %s channel: declared or corrected %s, built in %s",
            channel,
            keys.stream().filter(rules::changes).sorted().collect(toList()),
            keys.stream().filter(key -> !rules.changes(key)).sorted().collect(toList())));
  }
}
