package dev.graft.agent.instrument;

import static java.util.stream.Collectors.toMap;

import dev.graft.agent.support.Exceptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A class file with its hooks in place, or the reason why it must stay as it is. */
final class WovenClass {
  private static final int MAX_CLASS_BYTES = 16 << 20;

  private final byte[] original;
  private final byte @Nullable [] woven;

  /** The reason for each hook that it lacks. */
  final Map<Hook, String> missing;

  private WovenClass(byte[] original, byte @Nullable [] woven, Map<Hook, String> missing) {
    this.original = original;
    this.woven = woven;
    this.missing = missing;
  }

  /** A class that lacks a hook which all features need gets none. */
  static WovenClass of(
      InstrumentationModule module, String target, byte[] classFile, ClassLoader loader) {
    List<Hook> hooks = module.hooks(target);
    Map<Hook, String> missing = new LinkedHashMap<>();
    try {
      byte[] woven =
          Weaver.weave(
              target,
              classFile,
              loader,
              hooks,
              hook -> missing.put(hook, target + " has no method " + hook.signature));
      return new WovenClass(classFile, refusalIn(missing).isPresent() ? null : woven, missing);
    } catch (Throwable e) {
      return refused(hooks, target + " could not be woven: " + Exceptions.firstLine(e));
    }
  }

  /** Weaves the class file that the loader has for the target, if it has one. */
  static Optional<WovenClass> ofResource(
      InstrumentationModule module, String target, ClassLoader loader) throws IOException {
    return classFileOf(target, loader).map(classFile -> of(module, target, classFile, loader));
  }

  static Optional<byte[]> classFileOf(String name, ClassLoader loader) throws IOException {
    try (InputStream input = loader.getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (input == null) {
        return Optional.empty();
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      IOUtils.copyLarge(input, bytes, 0, MAX_CLASS_BYTES);
      return Optional.of(bytes.toByteArray());
    }
  }

  static WovenClass refused(List<Hook> hooks, String reason) {
    return new WovenClass(
        new byte[0], null, hooks.stream().collect(toMap(hook -> hook, hook -> reason)));
  }

  /** Why a hook that all features need is missing, if one is. */
  static Optional<String> refusalIn(Map<Hook, String> missing) {
    return missing.entrySet().stream()
        .filter(each -> each.getKey().features.isEmpty())
        .map(Map.Entry::getValue)
        .findFirst();
  }

  boolean isMadeFrom(byte[] classFile) {
    return Arrays.equals(original, classFile);
  }

  byte @Nullable [] classFile() {
    return woven;
  }

  Optional<String> refusal() {
    return refusalIn(missing);
  }
}
