package dev.graft.gluten;

import static java.util.Collections.emptyMap;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.graft.api.Declaration;
import java.util.ArrayList;
import java.util.HashMap;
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
 * runs too, and is compared with the built-in declarations. From the first difference on, its
 * result is the base of every answer: overlay mode.
 */
public final class NativeConfResolver {
  private static final int MAX_SURROUNDINGS = 1000;

  private final String version;
  private final Set<Correction> corrections;
  private final GlutenEnvironment environment;
  private final List<Declaration> watched = new ArrayList<>();
  private final AtomicReference<DeclarationRegistry> registry;
  private final AtomicBoolean overlay = new AtomicBoolean();
  private final Set<Integer> searched = ConcurrentHashMap.newKeySet();
  private final Set<Channel> delivered = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable StaticConfWatcher> startUp = new AtomicReference<>();

  /** Takes the version as Gluten reports it. */
  public NativeConfResolver(
      String version, String backend, Set<Correction> wanted, GlutenEnvironment environment) {
    this.version = version;
    this.corrections = wanted;
    this.environment = environment;
    GlutenVersion nearest = GlutenVersion.nearest(version);
    List<DeliveryRule> stock = BuiltInDeclarations.stock(nearest, backend);
    registry =
        new AtomicReference<>(
            new DeclarationRegistry(
                stock, BuiltInDeclarations.corrections(wanted, nearest, backend), environment));
    if (wanted.contains(Correction.MUTABILITY)) {
      watched.addAll(BuiltInDeclarations.readOnlyAtStartUp(nearest, backend));
    }
  }

  /** Returns a new, mutable map, or nothing if Gluten's own method must run, and throw. */
  public Optional<Map<String, String>> deliver(Channel channel, NativeConfCall call) {

    Map<String, String> conf = new HashMap<>();
    call.forEachSetting(conf::put);
    // First, because it initialises the conf objects that own defaults and registrations.
    CallResult original = CallResult.of(call::original);
    DeclarationRegistry current = discover();
    ChannelRules rules = current.rules(channel);
    if (!overlay.get()) {
      // Twice, because a token or a static key may have changed between the two sides.
      findDifference(channel, rules, call, conf, original)
          .flatMap(
              once -> findDifference(channel, rules, call, conf, CallResult.of(call::original)))
          .ifPresent(this::layOver);
    }
    if (!overlay.get()) {
      environment.infoOnce("graft gluten version=" + version + " mode=registry");
    }

    Optional<Map<String, String>> result = original.result();
    if (result.isPresent()) {
      rules.change(conf, result.get(), !overlay.get());
      watchStartUpKeys(channel, conf, result.get(), current);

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
    current.checkAgainstOwners();
    return current;
  }

  private Optional<String> findDifference(
      Channel channel,
      ChannelRules rules,
      NativeConfCall call,
      Map<String, String> conf,
      CallResult original) {
    if (!GlutenVersion.isKnown(version)) {
      return Optional.of("this version's lists are not built in");
    }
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
      environment.infoOnce("graft gluten version=" + version + " mode=overlay: " + reason);
    }
  }

  private void watchStartUpKeys(
      Channel channel,
      Map<String, String> conf,
      Map<String, String> result,
      DeclarationRegistry current) {
    StaticConfWatcher values = startUp.get();
    if (channel == Channel.BACKEND && values == null) {
      startUp.compareAndSet(null, new StaticConfWatcher(conf));
    } else if (channel == Channel.SESSION && values != null) {
      List<Declaration> declarations = new ArrayList<>(watched);
      current.declared().forEach(each -> declarations.add(each.declaration()));
      Map<String, String> withheld = new HashMap<>(conf);
      withheld.keySet().removeAll(result.keySet());
      values.warnOfChanges(withheld, declarations, environment);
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
