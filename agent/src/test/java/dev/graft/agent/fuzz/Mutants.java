package dev.graft.agent.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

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

  private Mutants() {}

  public static Stream<byte[]> of(String good) {
    Random random = new Random(1);
    return Stream.generate(() -> damage(good, random)).limit(1000);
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
