package dev.graft.gluten;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.Collections.singleton;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.graft.api.Declaration;
import dev.graft.api.Mutability;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Answers the calls of one Gluten, for one backend, from any thread and without locks.
 *
 * <p>The base of an answer is what the built-in declarations give if the build is known, and else
 * what Gluten's own method gives. Corrections and users' declarations are laid over it.
 */
public final class NativeConfResolver {
  private static final int MAX_SURROUNDINGS = 1000;

  private final GlutenBuild build;
  private final Set<Correction> corrections;
  private final GlutenEnvironment environment;
  private final List<Declaration> readOnlyAtStartUp;

  /** Those of them whose change draws a warning, by key. */
  private final Map<String, Declaration> watched = new HashMap<>();

  private final AtomicReference<DeclarationRegistry> registry;

  private final Set<Correction> effective = ConcurrentHashMap.newKeySet();
  private final Set<Integer> searched = ConcurrentHashMap.newKeySet();
  private final Set<Channel> delivered = ConcurrentHashMap.newKeySet();

  /** The first delivery on the backend channel. */
  private volatile Map<String, String> startedWith = emptyMap();

  /** The settings from which that was made. */
  private volatile @Nullable Map<String, String> startUpConf;

  public NativeConfResolver(
      GlutenBuild build, String backend, Set<Correction> wanted, GlutenEnvironment environment) {
    this.build = build;
    this.corrections = wanted;
    this.environment = environment;
    registry =
        new AtomicReference<>(
            new DeclarationRegistry(
                BuiltInDeclarations.stock(build.lists(), backend),
                BuiltInDeclarations.corrections(wanted, build, backend),
                emptyList(),
                environment));
    readOnlyAtStartUp = BuiltInDeclarations.readOnlyAtStartUp(build.lists(), backend);
    if (wanted.contains(Correction.MUTABILITY)) {
      readOnlyAtStartUp.forEach(each -> watched.put(each.key(), each));
    }
  }

  /** Returns a new, mutable map, or nothing if Gluten's own method must run, and throw. */
  public Optional<Map<String, String>> deliver(Channel channel, NativeConfCall call) {
    // First, because Gluten's method may initialise conf objects that own defaults.
    Optional<Map<String, String>> own = build.isKnown() ? Optional.empty() : call.tryOriginal();
    DeclarationRegistry current = discover();
    ChannelRules rules = current.rules(channel);
    // The backend's settings are kept whole, for declarations that come later.
    Map<String, String> conf =
        call.settings(
            key -> channel == Channel.BACKEND || rules.reads(key) || watched.containsKey(key));
    Optional<Map<String, String>> result = build.isKnown() ? stock(rules, conf, call) : own;
    if (delivered.isEmpty()) {
      environment.infoOnce(statusLine());
    }
    if (!result.isPresent()) {
      return result;
    }
    if (effective.addAll(rules.change(conf, result.get(), startedWith))) {
      environment.infoOnce(
          effective.stream()
              .sorted()
              .map(Correction::toString)
              .collect(joining(", ", "graft gluten delivered values corrected by ", "")));
    }
    if (channel == Channel.SESSION) {
      watched.values().forEach(each -> warnOfChanges(each, conf, result.get()));
      current.declared.forEach(each -> warnOfChanges(each.declaration(), conf, result.get()));
    }
    if (!delivered.contains(channel) && delivered.add(channel)) {
      if (channel == Channel.BACKEND) {
        startedWith = new HashMap<>(result.get());
        startUpConf = conf;
      }
      report(channel, rules, result.get().keySet());
    }
    return result;
  }

  /**
   * What two JVMs must agree on to deliver alike: the key of each declaration and correction, with
   * a hash in place of its text, which may hold a secret default.
   */
  public Map<String, Integer> signature() {
    Map<String, Integer> signature = new TreeMap<>();
    for (SourcedDeclaration each : registry().declared) {
      signature.merge(each.declaration().key(), each.declaration().hashCode(), Integer::sum);
    }
    corrections.forEach(correction -> signature.put("the correction " + correction, 0));
    return signature;
  }

  DeclarationRegistry registry() {
    return requireNonNull(registry.get());
  }

  /** Where the built-in declarations reject a value, Gluten has the last word. */
  private static Optional<Map<String, String>> stock(
      ChannelRules rules, Map<String, String> conf, NativeConfCall call) {
    try {
      return Optional.of(rules.stock(conf));
    } catch (RuntimeException e) {
      return call.tryOriginal();
    }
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
    DeclarationRegistry current = registry();
    current.checkAgainstOwners(readOnlyAtStartUp);
    return current;
  }

  private String statusLine() {
    String line = "graft gluten version=" + build.version() + " mode=" + build.mode();
    return build
        .overlayReason()
        .map(
            reason ->
                line + ": " + reason + ". Gluten's own lists run, and no correction drops a key")
        .orElse(line);
  }

  /**
   * Tells a session that it changed a key which native code has read for good. A fallback key is
   * left out, as it has uses of its own.
   */
  private void warnOfChanges(
      Declaration declared, Map<String, String> session, Map<String, String> result) {
    Map<String, String> startUp = startUpConf;
    if (startUp == null || declared.mutability() != Mutability.STATIC) {
      return;
    }
    for (String key : declared.isPrefix() ? session.keySet() : singleton(declared.key())) {
      String value = key.startsWith(declared.key()) ? session.get(key) : null;
      if (value != null && !result.containsKey(key) && !value.equals(startUp.get(key))) {
        environment.warnOnce(
            "graft: changing "
                + key
                + " has no effect on native code, which reads it only at start-up");
      }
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
