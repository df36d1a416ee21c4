package dev.graft.agent.instrument;

import static java.util.stream.Collectors.joining;

import dev.graft.engine.Feature;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;

/** An advice class, and the methods that it is woven into. */
public final class Hook {
  final Class<?> enter;
  final Class<?> exit;
  final String signature;

  /** Those that are off without it. If there are none, nothing works without it. */
  final List<Feature> features;

  private final Pattern pattern;

  /**
   * Takes a signature such as {@code SparkPlan apply(SparkPlan)}, in which {@code *} stands for any
   * text. Types have their simple names, because {@code Seq} changes package between Scala
   * versions.
   */
  Hook(Class<?> advice, String signature, Feature... features) {
    this(advice, advice, signature, features);
  }

  Hook(Class<?> enter, Class<?> exit, String signature, Feature... features) {
    this.enter = enter;
    this.exit = exit;
    this.signature = signature;
    this.features = Arrays.asList(features);
    this.pattern = Pattern.compile(Pattern.quote(signature).replace("*", "\\E.*\\Q"));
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
