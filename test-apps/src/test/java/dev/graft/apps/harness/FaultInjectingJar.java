package dev.graft.apps.harness;

import static net.bytebuddy.matcher.ElementMatchers.any;
import static net.bytebuddy.matcher.ElementMatchers.none;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.pool.TypePool;

/** Makes each of Graft's own methods call {@link FaultInjector#pass} first. */
final class FaultInjectingJar {
  /** Without the two that run as any class loads, the injector's own included. */
  private static final String OWN_CLASS =
      "dev/graft/(?!shaded|.*/(HookTransformer|BackgroundWeaving)).*(?<!package-info)\\.class";

  private FaultInjectingJar() {}

  static Path copy(Path jar, Path copy) throws IOException {
    ByteBuddy weaver =
        new ByteBuddy().with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE).ignore(none());
    AsmVisitorWrapper advice = Advice.to(PassAdvice.class).on(any());
    try (JarFile input = new JarFile(jar.toFile());
        JarOutputStream output = new JarOutputStream(Files.newOutputStream(copy))) {
      ClassFileLocator classes =
          new ClassFileLocator.Compound(
              new ClassFileLocator.ForJarFile(input),
              ClassFileLocator.ForClassLoader.ofSystemLoader());
      TypePool types = TypePool.Default.WithLazyResolution.of(classes);
      for (JarEntry entry : Collections.list(input.entries())) {
        output.putNextEntry(new JarEntry(entry.getName()));
        if (entry.getName().matches(OWN_CLASS)) {
          String name = entry.getName().replace(".class", "").replace('/', '.');
          output.write(
              weaver
                  .decorate(types.describe(name).resolve(), classes)
                  .visit(advice)
                  .make(types)
                  .getBytes());
        } else {
          input.getInputStream(entry).transferTo(output);
        }
      }
    }
    return copy;
  }

  static final class PassAdvice {
    @Advice.OnMethodEnter
    static void enter(@Advice.Origin("#t.#m") String method) {
      FaultInjector.pass(method);
    }
  }
}
