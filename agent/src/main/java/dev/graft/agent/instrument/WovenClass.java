package dev.graft.agent.instrument;

import dev.graft.agent.support.Exceptions;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** A class file with its hooks in place, or the reason why it must stay as it is. */
final class WovenClass {
  private static final int MAX_CLASS_BYTES = 16 << 20;

  private final byte[] original;
  private final byte @Nullable [] woven;
  private final Optional<String> refusal;

  private WovenClass(byte[] original, byte @Nullable [] woven, Optional<String> refusal) {
    this.original = original;
    this.woven = woven;
    this.refusal = refusal;
  }

  static WovenClass of(
      InstrumentationModule module, String target, byte[] classFile, ClassLoader loader) {
    try {
      return new WovenClass(
          classFile,
          Weaver.weave(target, classFile, loader, module.hooks(target)),
          Optional.empty());
    } catch (NoSuchMethodException e) {
      return refused(classFile, target + " has no method " + e.getMessage());
    } catch (Throwable e) {
      return refused(classFile, target + " could not be woven: " + Exceptions.firstLine(e));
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
      InputStream bounded =
          BoundedInputStream.builder().setInputStream(input).setMaxCount(MAX_CLASS_BYTES).get();
      return Optional.of(IOUtils.toByteArray(bounded));
    }
  }

  static WovenClass refused(byte[] classFile, String reason) {
    return new WovenClass(classFile, null, Optional.of(reason));
  }

  boolean isMadeFrom(byte[] classFile) {
    return Arrays.equals(original, classFile);
  }

  byte @Nullable [] classFile() {
    return woven;
  }

  Optional<String> refusal() {
    return refusal;
  }
}
