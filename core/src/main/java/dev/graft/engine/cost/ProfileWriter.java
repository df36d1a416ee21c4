package dev.graft.engine.cost;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Writes a profile whole, or not at all. */
public final class ProfileWriter {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private final List<String> lines = new ArrayList<>();

  /** Takes the median error of the fitted speed-ups, as a share. */
  public ProfileWriter(String spark, String comet, double error, Map<String, Double> coefficients) {
    comment("Graft's cost coefficients, as measured by its calibrate command.");
    line(ProfileKeys.FORMAT.key(), ProfileKeys.CURRENT_FORMAT);
    line(ProfileKeys.SPARK.key(), spark);
    line(ProfileKeys.COMET.key(), comet);
    line(ProfileKeys.ERROR.key(), rounded(error));
    lines.add("");
    coefficients.forEach((key, coefficient) -> line(key, rounded(coefficient)));
    lines.add("");
  }

  public void comment(String text) {
    lines.add("# " + text);
  }

  public void save(Path file) throws IOException {
    Path draft = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID());
    try {
      Files.write(draft, lines, UTF_8);
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private void line(String key, String value) {
    lines.add(String.format("%-48s %s", key, value));
  }

  private static String rounded(double number) {
    return BigDecimal.valueOf(number).round(THREE_DIGITS).stripTrailingZeros().toPlainString();
  }
}
