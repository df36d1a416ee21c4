package dev.graft.agent.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import net.bytebuddy.asm.Advice;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Woven classes are defined and run, so the JVM's verifier checks them too. */
public class AdviceTest {
  private static final List<Object> SEEN = new ArrayList<>();

  public static final Advice EXCLAIM =
      Advice.around(
          call ->
              result -> {
                SEEN.add(call[1] + " gave " + result);
                return result + "!";
              });
  public static final Advice ANSWER = Advice.answering(call -> call[1].equals("who") ? "me" : null);
  public static final Advice FAIL_TO_ENTER =
      Advice.answering(
          call -> {
            throw new NoClassDefFoundError("gone");
          });
  public static final Advice FAIL_TO_EXIT =
      Advice.around(
          call ->
              result -> {
                throw new StackOverflowError();
              });

  @BeforeEach
  void forget() {
    SEEN.clear();
  }

  @Test
  void adviceAroundAMethodSeesEachWayOutOnce() throws Exception {
    UnaryOperator<String> woven = woven("EXCLAIM");
    assertThat(woven.apply("3")).isEqualTo("6!");
    assertThat(woven.apply("x")).isEqualTo("no number!");
    assertThatIllegalStateException().isThrownBy(() -> woven.apply("")).withMessage("empty");
    assertThat(SEEN).containsExactly("3 gave 6", "x gave no number", " gave null");
  }

  @Test
  void anAnswerTakesTheMethodsPlace() throws Exception {
    assertThat(woven("ANSWER").apply("who")).isEqualTo("me");
    assertThat(woven("ANSWER").apply("3")).isEqualTo("6");
  }

  @Test
  void failingAdviceChangesNeitherResultsNorExceptions() throws Exception {
    for (String advice : List.of("FAIL_TO_ENTER", "FAIL_TO_EXIT")) {
      UnaryOperator<String> woven = woven(advice);
      assertThat(woven.apply("3")).isEqualTo("6");
      assertThatIllegalStateException().isThrownBy(() -> woven.apply("")).withMessage("empty");
    }
  }

  static Hook hook(String advice, String parameter) {
    return new Hook(
        AdviceTest.class.getName() + "." + advice,
        Target.class.getName(),
        "String",
        "apply",
        parameter);
  }

  static byte[] target() throws Exception {
    try (InputStream input = Target.class.getResourceAsStream("AdviceTest$Target.class")) {
      return input.readAllBytes();
    }
  }

  @SuppressWarnings("unchecked")
  private static UnaryOperator<String> woven(String advice) throws Exception {
    byte[] bytes = Weaver.weave(target(), List.of(hook(advice, "String")));
    Class<?> type =
        new ClassLoader(AdviceTest.class.getClassLoader()) {
          final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
        }.defined;
    return (UnaryOperator<String>) type.getConstructor().newInstance();
  }

  /** With a bridge, a loop, wide locals, a handler and three ways out. */
  public static final class Target implements UnaryOperator<String> {
    @Override
    public String apply(String text) {
      while (text.startsWith("0")) {
        text = text.substring(1);
      }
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
