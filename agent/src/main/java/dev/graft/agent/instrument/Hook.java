package dev.graft.agent.instrument;

import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;

/** An advice class, and the methods that it is woven into. */
public final class Hook {
  private final Class<?> advice;
  private final String signature;
  private final Pattern pattern;

  /**
   * Takes a signature such as {@code SparkPlan apply(SparkPlan)}, in which {@code *} stands for any
   * text. Types have their simple names, because {@code Seq} changes package between Scala
   * versions.
   */
  Hook(Class<?> advice, String signature) {
    this.advice = advice;
    this.signature = signature;
    this.pattern = Pattern.compile(Pattern.quote(signature).replace("*", "\\E.*\\Q"));
  }

  Class<?> advice() {
    return advice;
  }

  String signature() {
    return signature;
  }

  boolean matches(MethodDescription method) {
    // The name comes first, because it rules out most methods without parsing their types.
    if (!signature.contains(" " + method.getInternalName() + "(")
        || method.isBridge()
        || method.isAbstract()
        || method.isNative()) {
      return false;
    }
    String parameters =
        method.getParameters().asTypeList().asErasures().stream()
            .map(Hook::simpleName)
            .collect(joining(", "));
    String returned = simpleName(method.getReturnType().asErasure());
    return pattern
        .matcher(returned + " " + method.getInternalName() + "(" + parameters + ")")
        .matches();
  }

  private static String simpleName(TypeDescription type) {
    return type.getName().substring(type.getName().lastIndexOf('.') + 1);
  }
}
