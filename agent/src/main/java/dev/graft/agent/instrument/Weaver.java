package dev.graft.agent.instrument;

import java.util.List;
import java.util.function.Consumer;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.member.MethodInvocation;
import net.bytebuddy.pool.TypePool;

/**
 * Puts hooks into a class file. It loads none of the target's classes, and adds no field or method,
 * so a woven class still deserialises in a JVM that lacks the agent.
 */
final class Weaver {
  private Weaver() {}

  /**
   * Returns the class with the hooks that match a method, and reports each other one. Only one
   * thread weaves at a time, because two that initialise Byte Buddy's classes together can
   * deadlock.
   */
  static synchronized byte[] weave(
      String name, byte[] classFile, ClassLoader loader, List<Hook> hooks, Consumer<Hook> unmatched)
      throws NoSuchMethodException {
    ClassFileLocator classFiles =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(name, classFile),
            ClassFileLocator.ForClassLoader.of(loader),
            new EmptyClasses());
    TypePool types = TypePool.Default.WithLazyResolution.of(classFiles);
    TypeDescription target = types.describe(name).resolve();
    DynamicType.Builder<?> builder =
        new ByteBuddy(ClassFileVersion.JAVA_V8)
            .with(TypeValidation.DISABLED)
            .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
            .with(Implementation.Context.Disabled.Factory.INSTANCE)
            .decorate(target, classFiles);
    Advice.ExceptionHandler reporting =
        new Advice.ExceptionHandler.Simple(
            MethodInvocation.invoke(
                new MethodDescription.ForLoadedMethod(
                    AdviceExceptions.class.getMethod("report", Throwable.class))));
    for (Hook hook : hooks) {
      if (target.getDeclaredMethods().filter(hook::matches).isEmpty()) {
        unmatched.accept(hook);
        continue;
      }
      builder =
          builder.visit(
              (hook.enter == hook.exit ? Advice.to(hook.enter) : Advice.to(hook.enter, hook.exit))
                  .withExceptionHandler(reporting)
                  .on(hook::matches));
    }
    return builder.make(types).getBytes();
  }

  /** Comes last, and gives an empty class of any name, because {@code check} runs without Spark. */
  private static final class EmptyClasses implements ClassFileLocator {
    @Override
    public Resolution locate(String name) {
      return new Resolution.Explicit(
          new ByteBuddy(ClassFileVersion.JAVA_V8)
              .subclass(Object.class)
              .name(name)
              .make()
              .getBytes());
    }

    @Override
    public void close() {}
  }
}
