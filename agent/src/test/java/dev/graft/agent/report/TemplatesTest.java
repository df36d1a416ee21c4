package dev.graft.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TemplatesTest {
  @Test
  void anEmptyValueIsNotTakenForAMissingOne() {
    assertThat(change(Optional.of(""), Optional.of("false"))).endsWith("from  to false");
    assertThat(change(Optional.empty(), Optional.of(""))).endsWith("from (not delivered) to ");
    assertThat(change(Optional.of("false"), Optional.empty()))
        .endsWith("from false to (not delivered)");
  }

  private static String change(Optional<String> before, Optional<String> after) {
    return Templates.render("change.txt", Map.of("before", before, "after", after));
  }
}
