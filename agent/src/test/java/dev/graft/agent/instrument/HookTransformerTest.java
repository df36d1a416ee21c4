package dev.graft.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.graft.agent.support.Log;
import dev.graft.engine.Feature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class HookTransformerTest {
  private static final String TARGET = WeaverTest.Target.class.getName();
  private static final ClassLoader LOADER = HookTransformerTest.class.getClassLoader();
  private static final Hook FITTING =
      new Hook(WeaverTest.ExclaimAdvice.class, "String apply(String)");

  private final List<String> heard = new ArrayList<>();

  @Test
  void weavesAMatchingMethod() throws Exception {
    assertThat(transform(transformer(FITTING), LOADER))
        .isNotNull()
        .isNotEqualTo(WeaverTest.target());
    assertThat(heard).containsExactly("woven");
  }

  @Test
  void oneChangedSignatureLeavesTheWholeClassAlone() throws Exception {
    HookTransformer transformer =
        transformer(FITTING, new Hook(WeaverTest.ExclaimAdvice.class, "String apply(int)"));
    assertThat(transform(transformer, LOADER)).isNull();
    assertThat(transformer.missingHook(LOADER))
        .contains(TARGET + " has no method String apply(int)");
  }

  @Test
  void theHookOfOneFeatureTurnsOffOnlyThat() throws Exception {
    HookTransformer transformer =
        transformer(
            FITTING, new Hook(WeaverTest.ExclaimAdvice.class, "String apply(int)", Feature.RETRY));

    assertThat(transform(transformer, LOADER)).isNotNull();
    assertThat(transformer.missingHook(LOADER)).isEmpty();
    assertThat(transformer.missingFeatures(LOADER))
        .isEqualTo(Map.of(Feature.RETRY, TARGET + " has no method String apply(int)"));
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
    InstrumentationModule module = mock(InstrumentationModule.class);
    when(module.targets()).thenReturn(List.of(TARGET));
    when(module.hooks(TARGET)).thenReturn(List.of(hooks));
    doAnswer(call -> heard.add(call.<Optional<String>>getArgument(2).orElse("woven")))
        .when(module)
        .onLoad(any(), any(), any());
    return new HookTransformer(module, new Log());
  }

  private static byte[] transform(HookTransformer transformer, ClassLoader loader)
      throws Exception {
    return transformer.transform(loader, TARGET.replace('.', '/'), null, null, WeaverTest.target());
  }
}
