package dev.graft.weave;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.loading.ByteArrayClassLoader;
import org.junit.jupiter.api.Test;

class HookTransformerTest {
  private static final String TARGET = Target.class.getName();
  private static final ClassLoader LOADER = HookTransformerTest.class.getClassLoader();
  private static final Hook FITTING = hook("String", "greet", "String");

  private final List<String> heard = new ArrayList<>();

  @Test
  void weavesAMatchingMethod() throws Exception {
    byte[] woven = transform(transformer(FITTING), LOADER);
    Method greet =
        new ByteArrayClassLoader.ChildFirst(LOADER, Map.of(TARGET, woven))
            .loadClass(TARGET)
            .getMethod("greet", String.class);
    assertThat(greet.invoke(null, "you")).isEqualTo("hello you!");
    assertThat(heard).containsExactly("woven");
  }

  @Test
  void oneChangedSignatureLeavesTheWholeClassAlone() {
    HookTransformer transformer = transformer(FITTING, hook("String", "greet", "int"));
    assertThat(transform(transformer, LOADER)).isNull();
    assertThat(transformer.missingHook(LOADER))
        .contains(TARGET + " has no method String greet(int)");
  }

  @Test
  void aLoaderThatCannotSeeTheAgentIsLeftAlone() {
    assertThat(transform(transformer(FITTING), ClassLoader.getPlatformClassLoader())).isNull();
    assertThat(heard).singleElement().asString().contains("does not see the agent's own classes");
  }

  @Test
  void aClassThatLoadedEarlierCountsAsUnhooked() {
    assertThat(transformer(FITTING).missingHook(LOADER))
        .contains(TARGET + " loaded before the agent");
  }

  @Test
  void otherClassesPassUnread() {
    assertThat(transformer(FITTING).transform(LOADER, "a/B", null, null, new byte[0])).isNull();
    assertThat(transformer(FITTING).transform(LOADER, null, null, null, new byte[0])).isNull();
    assertThat(heard).isEmpty();
  }

  private HookTransformer transformer(Hook... hooks) {
    return new HookTransformer(
        List.of(hooks), (type, loader, refusal) -> heard.add(refusal.orElse("woven")));
  }

  private static byte[] transform(HookTransformer transformer, ClassLoader loader) {
    byte[] bytes = ClassFileLocator.ForClassLoader.read(Target.class);
    return transformer.transform(loader, TARGET.replace('.', '/'), null, null, bytes);
  }

  private static Hook hook(String returns, String method, String parameter) {
    return new Hook(Exclaim.class.getName(), TARGET, returns, method, parameter);
  }

  public static final class Target {
    public static String greet(String name) {
      return "hello " + name;
    }

    private Target() {}
  }

  static final class Exclaim {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) String text) {
      text = text.concat("!");
    }

    private Exclaim() {}
  }
}
