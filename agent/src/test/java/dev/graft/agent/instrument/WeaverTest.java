package dev.graft.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.UnaryOperator;
import net.bytebuddy.asm.Advice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Woven classes are defined and run, so the JVM's verifier checks them too. */
public class WeaverTest {
  @Test
  void exitAdviceChangesTheResultOfEveryReturn() throws Exception {
    UnaryOperator<String> woven = woven(ExclaimAdvice.class);
    assertThat(woven.apply("3")).isEqualTo("6!");
    assertThat(woven.apply("x")).isEqualTo("no number!");
  }

  @ParameterizedTest
  @ValueSource(classes = {FailingEnterAdvice.class, FailingExitAdvice.class})
  void failingAdviceChangesNeitherResultsNorExceptions(Class<?> advice) throws Exception {
    UnaryOperator<String> woven = woven(advice);
    assertThat(woven.apply("3")).isEqualTo("6");
    assertThatIllegalStateException().isThrownBy(() -> woven.apply("")).withMessage("empty");
  }

  @Test
  void aWovenClassGainsNoMember() throws Exception {
    Class<?> woven = woven(ExclaimAdvice.class).getClass();
    assertThat(woven.getDeclaredMethods()).hasSameSizeAs(Target.class.getDeclaredMethods());
    assertThat(woven.getDeclaredFields()).isEmpty();
  }

  static byte[] target() throws IOException {
    try (InputStream input = Target.class.getResourceAsStream("WeaverTest$Target.class")) {
      return input.readAllBytes();
    }
  }

  @SuppressWarnings("unchecked")
  private static UnaryOperator<String> woven(Class<?> advice) throws Exception {
    ClassLoader loader = WeaverTest.class.getClassLoader();
    byte[] bytes =
        Weaver.weave(
            Target.class.getName(),
            target(),
            loader,
            List.of(new Hook(advice, "String apply(String)")),
            hook -> fail(hook.signature));
    Class<?> type =
        new ClassLoader(loader) {
          final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
        }.defined;
    return (UnaryOperator<String>) type.getConstructor().newInstance();
  }

  static final class ExclaimAdvice {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.Return(readOnly = false) String result) {
      result = result + "!";
    }
  }

  @SuppressWarnings("DoNotCallSuggester")
  static final class FailingEnterAdvice {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter() {
      throw new NoClassDefFoundError("gone");
    }
  }

  @SuppressWarnings("DoNotCallSuggester")
  static final class FailingExitAdvice {
    @Advice.OnMethodExit(suppress = Throwable.class, onThrowable = Throwable.class)
    static void exit() {
      throw new StackOverflowError();
    }
  }

  /** Has a bridge, a loop, wide locals, a handler and three exits. */
  public static final class Target implements UnaryOperator<String> {
    @Override
    public String apply(String text) {
      if (text.isEmpty()) {
        throw new IllegalStateException("empty");
      }
      try {
        long sum = 0;
        for (long term = Long.parseLong(text); term > 0; term--) {
          sum += term;
        }
        return Long.toString(sum);
      } catch (NumberFormatException e) {
        return "no number";
      }
    }
  }
}
