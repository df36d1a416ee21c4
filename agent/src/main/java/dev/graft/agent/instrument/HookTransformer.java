package dev.graft.agent.instrument;

import static java.util.Collections.emptyMap;

import dev.graft.agent.support.HookStatus;
import dev.graft.agent.support.Log;
import dev.graft.engine.Feature;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Weaves one module's hooks as its targets load. */
public final class HookTransformer implements ClassFileTransformer, HookStatus {

  private final InstrumentationModule module;
  private final Log log;
  private final Map<String, String> targetsByInternalName = new HashMap<>();
  private final Map<String, WovenClass> wovenAhead = new ConcurrentHashMap<>();

  /** For each loader and target, the reason for each hook that it lacks. */
  private final Map<ClassLoader, Map<String, Map<Hook, String>>> refusals = new WeakHashMap<>();

  private final Map<ClassLoader, Map<Feature, String>> missingFeatures =
      Collections.synchronizedMap(new WeakHashMap<>());

  private volatile boolean hasLoadedTarget;

  /** It is null once the JVM has loaded a class from it. */
  private volatile @Nullable String unusedPackage;

  public HookTransformer(InstrumentationModule module, Log log) {
    this.module = module;
    this.log = log;
    unusedPackage = module.optionalPackage().orElse(null);
    for (String target : module.targets()) {
      targetsByInternalName.put(target.replace('.', '/'), target);
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (internalName != null && isUnused(internalName)) {
      unusedPackage = null;
      missingFeatures.clear();
    }
    String target = targetsByInternalName.get(internalName);
    if (target == null || loader == null) {
      return null;
    }
    hasLoadedTarget = true;
    missingFeatures.clear();
    WovenClass woven = weave(target, classFile, loader);
    synchronized (refusals) {
      refusals.computeIfAbsent(loader, unused -> new HashMap<>()).put(target, woven.missing);
    }
    try {
      module.onLoad(target, loader, woven.refusal());
    } catch (Throwable e) {
      // The class is on record as woven, so its bytes must reach the JVM.
      log.exception("graft could not report on " + target, e);
    }
    return woven.classFile();
  }

  @Override
  public Optional<String> missingHook(ClassLoader loader) {
    return WovenClass.refusalIn(missingHooks(loader));
  }

  /** Each query asks, so the answer is kept until the JVM loads more that could change it. */
  @Override
  public Map<Feature, String> missingFeatures(ClassLoader loader) {
    Map<Feature, String> known = missingFeatures.get(loader);
    if (known != null) {
      return known;
    }
    Map<Feature, String> missing = new EnumMap<>(Feature.class);
    missingHooks(loader)
        .forEach(
            (hook, reason) ->
                hook.features.forEach(feature -> missing.putIfAbsent(feature, reason)));
    missingFeatures.put(loader, missing);
    return missing;
  }

  @Override
  public boolean hasLoadedTarget() {
    return hasLoadedTarget;
  }

  /**
   * Tries the hooks on the targets in a jar, and loads none of them.
   *
   * @return for each target in the jar, the reason why it cannot be woven, if there is one
   */
  public Map<String, Optional<String>> tryOn(ClassLoader jar) throws IOException {
    Map<String, Optional<String>> found = new TreeMap<>();
    for (String target : module.targets()) {
      WovenClass.ofResource(module, target, jar)
          .ifPresent(woven -> found.put(target, woven.refusal()));
    }
    return found;
  }

  /** Weaves the targets that have not loaded yet, so that the threads that load them need not. */
  void weaveAhead(ClassLoader loader) throws IOException {
    for (String target : module.targets()) {
      if (!isUnused(target.replace('.', '/')) && !isRecorded(target, loader)) {
        WovenClass.ofResource(module, target, loader)
            .ifPresent(woven -> wovenAhead.put(target, woven));
      }
    }
  }

  private WovenClass weave(String target, byte[] classFile, ClassLoader loader) {
    WovenClass ahead = wovenAhead.remove(target);
    if (!seesThisAgent(loader)) {
      return WovenClass.refused(
          module.hooks(target),
          "the loader of " + target + " does not see the agent's own classes");
    }
    // Another agent may have changed the class on its way here.
    return ahead != null && ahead.isMadeFrom(classFile)
        ? ahead
        : WovenClass.of(module, target, classFile, loader);
  }

  private boolean isRecorded(String target, ClassLoader loader) {
    synchronized (refusals) {
      return refusals.getOrDefault(loader, emptyMap()).containsKey(target);
    }
  }

  private boolean isUnused(String internalName) {
    String unused = unusedPackage;
    return unused != null && internalName.startsWith(unused);
  }

  private Map<Hook, String> missingHooks(ClassLoader loader) {
    Map<Hook, String> missing = new LinkedHashMap<>();
    for (String target : module.targets()) {
      if (!isUnused(target.replace('.', '/'))) {
        missing.putAll(missingHooks(target, loader));
      }
    }
    return missing;
  }

  private Map<Hook, String> missingHooks(String target, ClassLoader loader) {
    ClassLoader defining;
    try {
      defining = Class.forName(target, false, loader).getClassLoader();
    } catch (ClassNotFoundException e) {
      return WovenClass.refused(module.hooks(target), "there is no class " + target).missing;
    }
    Map<Hook, String> known;
    synchronized (refusals) {
      known = refusals.getOrDefault(defining, emptyMap()).get(target);
    }
    return known != null
        ? known
        : WovenClass.refused(module.hooks(target), target + " loaded before the agent").missing;
  }

  /** Advice calls Graft through the target's loader, which may hide Graft or hold another copy. */
  private static boolean seesThisAgent(ClassLoader loader) {
    try {
      return Class.forName(HookTransformer.class.getName(), false, loader) == HookTransformer.class;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
