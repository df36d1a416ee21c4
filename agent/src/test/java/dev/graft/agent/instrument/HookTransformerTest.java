package dev.graft.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HookTransformerTest {
  private static final String TARGET = AdviceTest.Target.class.getName();
  private static final ClassLoader LOADER = HookTransformerTest.class.getClassLoader();
  private static final Hook FITTING = AdviceTest.hook("EXCLAIM", "String");

  private final List<String> heard = new ArrayList<>();

  @Test
  void weavesAMatchingMethod() throws Exception {
    assertThat(transform(transformer(FITTING), LOADER))
        .isNotNull()
        .isNotEqualTo(AdviceTest.target());
    assertThat(heard).containsExactly("woven");
  }

  @Test
  void oneChangedSignatureLeavesTheWholeClassAlone() throws Exception {
    HookTransformer transformer = transformer(FITTING, AdviceTest.hook("EXCLAIM", "int"));
    assertThat(transform(transformer, LOADER)).isNull();
    assertThat(transformer.missingHook(LOADER))
        .contains(TARGET + " has no method String apply(int)");
  }

  @Test
  void aLoaderThatCannotSeeTheAgentIsLeftAlone() throws Exception {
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

  private static byte[] transform(HookTransformer transformer, ClassLoader loader)
      throws Exception {
    return transformer.transform(loader, TARGET.replace('.', '/'), null, null, AdviceTest.target());
  }
}
