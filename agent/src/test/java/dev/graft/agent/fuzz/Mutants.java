package dev.graft.agent.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;

/** Seeded damage to good input, for the targets that Jazzer explores at length. */
public final class Mutants {
  private static final List<String> SPLINTERS =
      List.of(
          "\\",
          "\\u",
          "\n",
          ",",
          "=",
          "\"",
          "#",
          "-",
          "{",
          "[",
          "]",
          "1e999",
          "NaN",
          "null",
          "99999999999999999999",
          "\0",
          "\u00E9");

  /** Reads one input, and checks what comes of it. */
  public interface Target {
    boolean accepts(byte[] input) throws IOException;
  }

  private Mutants() {}

  /**
   * Some mutants must be accepted, or a reader that refuses everything would pass, and some not.
   */
  public static void check(String good, int count, Target target) throws IOException {
    Random random = new Random(1);
    int accepted = 0;
    for (int index = 0; index < count; index++) {
      accepted += target.accepts(damage(good, random)) ? 1 : 0;
    }
    assertThat(accepted).as("the mutants that were accepted").isBetween(5, count - 5);
  }

  private static byte[] damage(String good, Random random) {
    StringBuilder text = new StringBuilder(good);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int start = random.nextInt(text.length());
      int end = Math.min(text.length(), start + random.nextInt(6));
      text.replace(start, end, SPLINTERS.get(random.nextInt(SPLINTERS.size())));
    }
    return text.toString().getBytes(UTF_8);
  }
}
