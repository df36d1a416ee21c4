package dev.graft.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"a.b 1", "a.b=1\n", "a.b : 1\r\n", "\ta.b\t1  ", "\uFEFFa.b 1", "a.b \\\n  1"})
  void readsWhatSparkReads(String text) throws IOException {
    assertThat(read(text)).containsExactly(Entry.atStartUp("a.b", "1", "file, line 1"));
  }

  @Test
  void aLaterLineComesFirstAndOtherKeysAreSkipped() throws IOException {
    assertThat(read("a.b 1\n# not continued \\\na.b 2\n\nother 3\n"))
        .containsExactly(
            Entry.atStartUp("a.b", "2", "file, line 3"),
            Entry.atStartUp("a.b", "1", "file, line 1"));
  }

  @Test
  void refusesWhatIsNotASettingsFile() {
    assertThatIOException().isThrownBy(() -> read("PK\0\0")).withMessageContaining("not UTF-8");
    assertThatIOException()
        .isThrownBy(() -> read("#".repeat(1 << 21)))
        .withMessageContaining("MiB");
    assertThatIOException().isThrownBy(() -> read("\na.b \\uZZ")).withMessageContaining("line 2");
  }

  private static List<Entry> read(String text) throws IOException {
    return SettingsFile.read(
        new ByteArrayInputStream(text.getBytes(UTF_8)), "file", key -> key.startsWith("a."));
  }
}
