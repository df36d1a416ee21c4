package dev.graft.weave;

import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.pool.TypePool;

/**
 * The only user of Byte Buddy, which therefore loads with the first target. It adds no field or
 * method, so a woven class still deserialises in a JVM that lacks the agent.
 */
final class Weaver {
  private Weaver() {}

  /**
   * Returns the class with all its hooks in place.
   *
   * @throws NoSuchMethodException unless each hook matches exactly one method
   */
  static byte[] weave(String name, byte[] bytes, ClassLoader loader, List<Hook> hooks)
      throws NoSuchMethodException {
    ClassFileLocator locator =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(name, bytes), ClassFileLocator.ForClassLoader.of(loader));
    // Reads class files, and only those it is asked about: a transformer must load no class early.
    TypePool types = TypePool.Default.WithLazyResolution.of(locator);
    TypeDescription type = types.describe(name).resolve();
    DynamicType.Builder<?> builder =
        new ByteBuddy(ClassFileVersion.JAVA_V8)
            .with(TypeValidation.DISABLED)
            .with(Implementation.Context.Disabled.Factory.INSTANCE)
            .decorate(type, locator);
    for (Hook hook : hooks) {
      if (type.getDeclaredMethods().filter(method -> matches(hook, method)).size() != 1) {
        throw new NoSuchMethodException(hook.signature());
      }
      Advice advice = Advice.to(types.describe(hook.advice).resolve(), locator);
      builder = builder.visit(advice.on(method -> matches(hook, method)));
    }
    return builder.make(types).getBytes();
  }

  private static boolean matches(Hook hook, MethodDescription method) {
    if (!method.getName().equals(hook.method) || method.isBridge() || method.isAbstract()) {
      return false;
    }
    List<String> parameters = new ArrayList<>();
    for (TypeDescription parameter : method.getParameters().asTypeList().asErasures()) {
      parameters.add(simpleName(parameter));
    }
    return parameters.equals(hook.parameters)
        && simpleName(method.getReturnType().asErasure()).equals(hook.returns);
  }

  private static String simpleName(TypeDescription type) {
    return type.getName().substring(type.getName().lastIndexOf('.') + 1);
  }
}
