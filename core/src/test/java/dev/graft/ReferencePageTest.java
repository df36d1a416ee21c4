package dev.graft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.config.Setting;
import dev.graft.engine.cost.Work;
import dev.graft.gluten.Correction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReferencePageTest {
  @Test
  void listsExactlyTheDefinitions() throws IOException {
    List<Setting<?>> coefficients = new ArrayList<>();
    List<String> works = new ArrayList<>();
    for (Work work : Work.values()) {
      Collections.addAll(coefficients, work.weight, work.speedup);
      works.add(coefficientRow(work.weight));
    }
    Stream<String> others =
        GraftConf.ALL.stream()
            .filter(setting -> !coefficients.contains(setting))
            .map(ReferencePageTest::row);

    assertThat(Files.readAllLines(Path.of("../docs/settings.md")))
        .filteredOn(line -> line.startsWith("| `"))
        .containsExactlyElementsOf(Stream.concat(others, works.stream()).toList());
  }

  private static String coefficientRow(Setting<?> weight) {
    return String.format(
        "| `%s` | %s |",
        weight.key().replace("spark.comet.cbo.weight.", ""),
        weight.description().replace("Spark's nanoseconds for ", "").replaceFirst("^a", "A"));
  }

  private static String row(Setting<?> setting) {
    return String.format(
        "| `%s` | %s | %s | %s%s |",
        setting.key(),
        setting
            .defaultValue()
            .map(
                value ->
                    "`"
                        + value
                            .toString()
                            .toLowerCase(Locale.ROOT)
                            .replace(Correction.RECOMMENDED.toString(), "recommended")
                            .replace("pt0.5s", "500ms")
                            .replace("pt2s", "2s")
                        + "`")
            .orElse(""),
        setting.format().allowed(),
        setting.isStartUp() ? "*Start-up.* " : "",
        setting.description());
  }
}
