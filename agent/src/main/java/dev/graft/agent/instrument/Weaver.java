package dev.graft.agent.instrument;

import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.InstrumentedType;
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
   * Returns the class with all its hooks in place. Only one thread weaves at a time, because two
   * that initialise Byte Buddy's classes together can deadlock.
   *
   * @throws NoSuchMethodException if a hook matches no method
   */
  static synchronized byte[] weave(
      String name, byte[] classFile, ClassLoader loader, List<Hook> hooks)
      throws NoSuchMethodException {
    ClassFileLocator classFiles =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(name, classFile),
            ClassFileLocator.ForClassLoader.of(loader));
    TypePool types = new LenientTypePool(classFiles);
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
        throw new NoSuchMethodException(hook.signature());
      }
      builder =
          builder.visit(Advice.to(hook.advice()).withExceptionHandler(reporting).on(hook::matches));
    }
    return builder.make(types).getBytes();
  }

  /** Takes a class that it cannot find to be empty, because {@code check} runs without Spark. */
  private static final class LenientTypePool extends TypePool.Default.WithLazyResolution {
    LenientTypePool(ClassFileLocator classFiles) {
      super(new TypePool.CacheProvider.Simple(), classFiles, TypePool.Default.ReaderMode.FAST);
    }

    @Override
    protected TypePool.Resolution doResolve(String name) {
      TypePool.Resolution found = super.doResolve(name);
      return found.isResolved()
          ? found
          : new TypePool.Resolution.Simple(
              InstrumentedType.Default.of(
                  name,
                  TypeDescription.ForLoadedType.of(Object.class).asGenericType(),
                  Visibility.PUBLIC));
    }
  }
}
