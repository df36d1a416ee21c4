package dev.graft.agent.instrument;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.MethodList;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.TypeInitializer;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.auxiliary.AuxiliaryType;
import net.bytebuddy.implementation.bytecode.member.MethodInvocation;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;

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
    Advice.ExceptionHandler reporting =
        new Advice.ExceptionHandler.Simple(
            MethodInvocation.invoke(
                new MethodDescription.ForLoadedMethod(
                    AdviceExceptions.class.getMethod("report", Throwable.class))));
    // Byte Buddy's builder would make weaving a quarter slower, which a short job notices.
    ClassReader reader = OpenedClassReader.of(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    ClassFileVersion version = ClassFileVersion.ofClassFile(classFile);
    Implementation.Context context =
        Implementation.Context.Disabled.Factory.INSTANCE.make(
            target,
            new AuxiliaryType.NamingStrategy.Suffixing("unused"),
            TypeInitializer.None.INSTANCE,
            version,
            version,
            Implementation.Context.FrameGeneration.GENERATE);
    List<AsmVisitorWrapper> wrappers = new ArrayList<>();
    List<MethodDescription> methods = new ArrayList<>();
    for (Hook hook : hooks) {
      if (methods.addAll(target.getDeclaredMethods().filter(hook::matches))) {
        Advice advice =
            hook.enter == hook.exit ? Advice.to(hook.enter) : Advice.to(hook.enter, hook.exit);
        wrappers.add(advice.withExceptionHandler(reporting).on(hook::matches));
      } else {
        unmatched.accept(hook);
      }
    }
    reader.accept(
        new AsmVisitorWrapper.Compound(wrappers)
            .wrap(
                target,
                writer,
                context,
                types,
                target.getDeclaredFields(),
                new MethodList.Explicit<>(methods),
                0,
                0),
        0);
    return writer.toByteArray();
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
